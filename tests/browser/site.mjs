// A page to log in to. It knows its user from a session cookie, and keeps a draft in localStorage.
import http from "node:http";

const FORM = `<form action="/login"><input name="user"><button>Log in</button></form>
<script>document.forms[0].onsubmit = (event) => localStorage.draft = "by " + event.target.user.value</script>`;

const server = http.createServer((request, response) => {
  const url = new URL(request.url, "http://localhost");
  const user = request.headers.cookie?.match(/user=(\w+)/)?.[1];
  if (url.pathname === "/login") {
    response.writeHead(302, { "Set-Cookie": `user=${url.searchParams.get("user")}; HttpOnly`, Location: "/" }).end();
  } else {
    response.setHeader("Content-Type", "text/html");
    response.end(`<title>Site</title>${user ? `<h1 id="user">Hello ${user}</h1>` : `<h1>Nobody</h1>${FORM}`}`);
  }
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
