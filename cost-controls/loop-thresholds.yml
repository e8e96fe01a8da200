# Detector scores run from 0 to 1, and both lines compare with >=.
# The setting names are Rebuff's; the detector is this project's own.
prompt_injection:
  rebuff_block: 0.85 # risk "high": the conversation is flagged
  rebuff_warn: 0.6 # risk "medium": MCP and tier 3 text is sanitised
  # Other values for one trust tier:
  # tiers:
  #   3: { rebuff_block: 0.8 }
