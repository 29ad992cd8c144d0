name: asch
profile: asch
config-version: 2

flags:
  send_anonymous_usage_stats: false

models:
  asch:
    +materialized: table
    intermediate:
      findings:
        +materialized: ephemeral

vars:
  # A judge passes the audit at this ordered share, if its interval also lies above one half.
  audit_share: 0.8
  # With this many anchors that are not copies of the reference, the audit rests on them alone.
  audit_paraphrases: 20
  # Estimates are withheld when a model's failures in an arm exceed both of these.
  tolerated_share: 0.05
  tolerated_failures: 2
