# Checks of @modelcontextprotocol/conformance that the adapter cannot pass, as `- <scenario>:<check id> # reason`.
# .ci/adapter-conformance fails on any other failure, and on an entry that passes.
server: []
