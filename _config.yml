title: What the Razor Costs
author: The occamlit developers
copyright: "2027"
logo: book/logo.svg
only_build_toc_files: false
exclude_patterns: [".*", "occamlit", "tests", "course", "docs", "benchmarks"]

# Set the address of a GitHub repository here to get Colab and Binder buttons on each page.
repository:
  url: ""

execute:
  execute_notebooks: cache
  raise_on_error: true
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

bibtex_bibfiles: [book/references.bib]

html:
  favicon: book/logo.svg
  extra_footer: Text and figures under CC BY 4.0; code under the MIT licence.

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: occamlit.tex

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - occamlit.publish.site
  recursive_update: true
  config:
    include_patterns: ["book/*.md"]
    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: "Show the code"
    nb_code_prompt_hide: "Hide the code"
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    exercise_style: solution_follow_exercise
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_typehints: signature
    napoleon_google_docstring: false
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide
    nitpick_ignore_regex:  # Third-party targets. The build is offline, so there is no intersphinx.
      - ["py:.*", "(functools|math|matplotlib|numpy|pandas|scipy|sklearn)\\..*"]
    latex_domain_indices: false
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside,openany
      fncychap: ""
      makeindex: ""
      printindex: ""
      sphinxsetup: hmargin=1in, verbatimwithframe=false, VerbatimColor={gray}{0.96}
      preamble: |
        \AtBeginDocument{\setcounter{secnumdepth}{0}\setcounter{tocdepth}{0}}
        \renewenvironment{sphinxthebibliography}[1]
          {\begin{list}{}{\renewcommand{\makelabel}[1]{}\leftmargin=2em\itemindent=-2em\labelwidth=0pt\labelsep=0pt}}
          {\end{list}}
      figure_align: H
      fvset: \fvset{fontsize=\footnotesize}
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
    html_context: {default_mode: auto}
    html_copy_source: false
    mathjax3_config:
      options: {enableMenu: false}
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
      use_fullscreen_button: false
      logo: {text: "What the Razor Costs", alt_text: ""}
