asch:
  target: study
  outputs:
    study:
      type: duckdb
      # The default lets the project be parsed without a study.
      path: "{{ env_var('ASCH_DATABASE', 'build.duckdb') }}"
      threads: 1
