# scripts/docs builds this site. Its paths start at the repository's root; docs/site/hooks.py says why.
site_name: Brushfire
site_dir: build-docs/site
hooks: [docs/site/hooks.py]
watch: [README.md, CONTRIBUTING.md, python/brushfire]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight, toc.integrate]
  palette: {primary: deep orange}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            allow_inspection: false # reads the source, so nothing need be built
            docstring_section_style: list
            filters: ["!^_"]
            merge_init_into_class: true
            show_root_heading: true
            show_source: false

validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

nav:
  - Home: README.md
  - docs/install.md
  - Tasks:
      - docs/tasks/travel-times.md
      - docs/tasks/od-table.md
      - docs/tasks/networkx-scipy.md
      - docs/tasks/terrain.md
      - docs/tasks/learning.md
      - docs/tasks/own-traversal.md
  - docs/performance.md
  - Reference:
      - docs/terms.md
      - Interfaces:
          - docs/python.md
          - docs/python-api.md
          - docs/networkx.md
          - docs/scipy.md
          - docs/cli.md
          - docs/report.md
          - docs/cpp.md
          - docs/distributed.md
      - Algorithms:
          - docs/queries.md
          - docs/distance-tables.md
          - docs/route-index.md
          - docs/rasters.md
          - docs/analyses.md
          - docs/components.md
          - docs/walks.md
          - docs/samples.md
      - Files:
          - docs/formats.md
          - datasets/README.md
      - Extending the engine:
          - docs/writing-a-traversal.md
          - docs/writing-an-algorithm.md
          - docs/primitives.md
  - Internals:
      - docs/internals/architecture.md
      - docs/internals/search.md
      - docs/internals/many-searches.md
      - docs/internals/algorithms.md
      - CONTRIBUTING.md
