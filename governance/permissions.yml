# Standing answers. `deny` beats `ask`, and `ask` beats `allow`. docs/permissions.md has the rest.
# A rule is EFFECT [TARGET], `run WORDS` or `tool NAME`, and * stands for any text.
# In a repository, `deny` and `ask` count at once, and `allow` after `devops trust`.
#
#   allow: [push origin, fetch docs.vendor.example, tool mcp__tracker__add_comment]
#   ask: [run npm run migrate *]
#   deny: [publish, run terraform destroy *, tool mcp__mail__*]
