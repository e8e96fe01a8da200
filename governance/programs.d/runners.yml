# Programs that run files which their arguments need not name. Those that were written in the session are judged as code.
#
#   programs  names, where `*` stands for any text
#   when      the row holds only if one of these is an argument
#   anywhere  files that it loads from any folder of the project, in lower case
#   beside    files that it loads from the working folder or the project's root, in lower case
#   options   options whose value is a file that it loads
#   operands  true if it loads any code file that it is given
#   selects   how plain operands narrow the tests that it loads: as `paths`, as `filters` on paths, as Go `packages`,
#             or through a package's test `script`; `main` keeps only where the Go program that it runs starts
runners:
  - programs: [mocha, _mocha, ava, tap, uvu, jasmine, karma, cypress]
    anywhere: &javascript-tests
      - "*.test.*s"
      - "*.test.*sx"
      - "*.spec.*s"
      - "*.spec.*sx"
      - "*.cy.*s"
      - "*_test.*s"
      - "*-test.js"
      - "*.setup.*s"
      - "setuptests.*"
      - "global*setup.*s"
      - "global*teardown.*s"
      - "__tests__/*"
      - "__mocks__/*"
      - "test/*.js"
      - "test/*.mjs"
      - "test/*.cjs"
      - "test*/setup*.ts"
    beside: &javascript-test-settings
      ["vitest.*", "vite.config.*", "jest.*", ".mocharc.*", "ava.config.*", "karma.conf.*", "cypress.config.*", "playwright.config.*", "babel.config.*"]
    operands: true
  - { programs: [vitest, jest], anywhere: *javascript-tests, beside: *javascript-test-settings, operands: true, selects: filters }
  - { programs: [bun], when: [test], anywhere: *javascript-tests, beside: *javascript-test-settings, operands: true, selects: filters }
  - { programs: [bun], when: ["test:*", t], anywhere: *javascript-tests, beside: *javascript-test-settings, operands: true }
  - programs: [npm, pnpm, yarn]
    when: [test, "test:*", t]
    anywhere: *javascript-tests
    beside: *javascript-test-settings
    operands: true
    selects: script
  - programs: [deno, playwright, react-scripts, ng, turbo, nx]
    when: [test, "test:*", t]
    anywhere: *javascript-tests
    beside: *javascript-test-settings
    operands: true
  - { programs: [node, nodejs, tsx], when: [--test], anywhere: *javascript-tests, operands: true, selects: paths }
  - { programs: [node, nodejs, tsx, ts-node, bun], options: [-r, --require, --import, --loader, --experimental-loader, --preload] }
  - programs: [vite, astro, nuxt, nuxi, next, svelte-kit, webpack, webpack-cli, rollup, rspack, tsup, storybook]
    beside:
      ["vite.config.*", "astro.config.*", "nuxt.config.*", "next.config.*", "svelte.config.*", "webpack.*", "rollup.config.*", "rspack.config.*", "tsup.config.*", "postcss.config.*", "tailwind.config.*", "babel.config.*"]
    options: &config [-c, --config]
  - { programs: [eslint], beside: ["eslint.config.*", ".eslintrc.*"], options: *config }
  - { programs: [prettier], beside: ["prettier.config.*", ".prettierrc.*"], options: [--config, --plugin] }
  - { programs: [stylelint, commitlint, lint-staged], beside: ["*lint.config.*", ".*lintrc.*", "lint-staged.config.*"], options: *config }
  - { programs: [tailwindcss, postcss, babel], beside: ["tailwind.config.*", "postcss.config.*", "babel.config.*"], options: *config }
  - { programs: [gulp, grunt, knex, drizzle-kit, prisma], beside: ["gulpfile.*", "gruntfile.*", "knexfile.*", "drizzle.config.*", "prisma.config.*"], options: *config }
  - programs: [unittest, nose2, tox, nox]
    anywhere: &python-tests ["test*.py", "*_test.py", conftest.py, "test*/__init__.py"]
    beside: [noxfile.py, toxfile.py]
    operands: true
  - { programs: [pytest, py.test], anywhere: *python-tests, operands: true, selects: paths }
  - { programs: ["python*", manage.py, django-admin, hatch], when: [test], anywhere: *python-tests }
  - { programs: ["python*", pytest], beside: [sitecustomize.py, usercustomize.py], options: [-m] }
  - { programs: ["pip*", uv, poetry, pdm], when: [., "./*", ".[*", -e, --editable, build, sync], beside: [setup.py, build.py, hatch_build.py] }
  - { programs: [build], beside: [setup.py, hatch_build.py] }
  - { programs: [invoke, inv, fab], beside: [tasks.py, fabfile.py] }
  - { programs: [go], when: [test], anywhere: ["*_test.go"], selects: packages }
  - { programs: [go], when: [run], anywhere: ["*.go"], operands: true, selects: main }
  - { programs: [gotestsum, ginkgo], anywhere: ["*_test.go"] }
  - { programs: [cargo], when: [build, b, check, c, clippy, run, r, test, t, nextest, bench, doc, install], anywhere: [build.rs] }
  - { programs: [cargo], when: [test, t, nextest, bench], anywhere: ["tests/*.rs", "benches/*.rs", tests.rs, "*_test.rs"] }
  - { programs: [rspec], anywhere: ["spec/*.rb"], operands: true, selects: paths }
  - { programs: [rake, rails], when: [test, "test:*", spec], anywhere: ["test/*.rb", "spec/*.rb"], operands: true }
  - { programs: [rake], beside: [rakefile] }
  - { programs: [phpunit, pest, paratest], anywhere: &php-tests ["*test.php", "tests/*.php"], operands: true }
  - { programs: [php, artisan, composer], when: [test, "*/phpunit", "*/pest"], anywhere: *php-tests }
  - { programs: [sphinx-build, sphinx-autobuild, sphinx], anywhere: [conf.py] }
  - { programs: [gunicorn], beside: [gunicorn.conf.py], options: *config }
  - { programs: [alembic], anywhere: ["alembic/*.py", "migrations/env.py"] }
  - { programs: [scons], anywhere: ["site_scons/*.py"] }
  - { programs: [doit, locust, pelican, conan], beside: [dodo.py, locustfile.py, pelicanconf.py, conanfile.py] }
  - { programs: [behave], anywhere: ["features/*.py"] }
  - { programs: [mage], anywhere: [magefile.go, "magefiles/*.go"] }
  - { programs: [docusaurus, eleventy, gatsby, vitepress], beside: ["docusaurus.config.*", "eleventy.config.*", ".eleventy.*", "gatsby-*"], anywhere: [".vitepress/config.*"] }
