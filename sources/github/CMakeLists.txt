ralph_bundle_plugin(source github LIBRARIES common http source_common)
target_precompile_headers(ralph-source-github PRIVATE <algorithm> <chrono> <functional> <map> <memory> <mutex> <set>)
ralph_embed(ralph-source-github issue_templates files)
