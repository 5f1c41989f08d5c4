// Builds elements, and updates the page in place so that focus, selection and scrolling survive.
// A string only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/** @param {(Child | Child[])[]} children */
function nodesOf(children) {
  return children.flat().flatMap((child) => (!child ? [] : typeof child === "string" ? new Text(child) : child));
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function setAttribute(element, name, value) {
  if (name === "style" && element instanceof HTMLElement) {
    element.style.cssText = value; // The content security policy forbids the attribute.
  } else {
    element.setAttribute(name, value);
  }
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) {
      setAttribute(element, name, String(value));
    }
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes Siblings that come and go need a `data-key`.
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @type {typeof html} */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Node} node */
function keyOf(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) {
    return;
  }
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === null) {
      old.removeAttribute(name);
    } else if (value !== old.getAttribute(name)) {
      setAttribute(old, name, value);
    }
  }
  draw(old, [...fresh.childNodes]);
}

/**
 * Makes the parent's children equal to these.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function draw(parent, ...children) {
  const spare = Map.groupBy([...parent.childNodes], keyOf);
  const pairs = nodesOf(children).map((fresh) => ({ fresh, old: spare.get(keyOf(fresh))?.shift() }));
  for (const unused of [...spare.values()].flat()) {
    unused.remove();
  }
  let next = parent.firstChild;
  for (const { fresh, old } of pairs) {
    if (old === next) {
      next = old.nextSibling;
    } else {
      parent.insertBefore(old ?? fresh, next);
    }
    if (old) {
      update(old, fresh);
    }
  }
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Calls back with the attribute's value when something that has it is clicked.
 * @param {string} attribute
 * @param {(value: string, element: Element) => void} callback
 */
export function onClick(attribute, callback) {
  document.addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(`[${attribute}]`);
    if (element) {
      callback(element.getAttribute(attribute) ?? "", element);
    }
  });
}
