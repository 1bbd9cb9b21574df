# A CDK app. Both revisions are synthesized, and the two assemblies are compared.
name: cfnrisk
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency: cfnrisk-${{ github.ref }}
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.base_ref }}
          path: .base
          persist-credentials: false
      - uses: actions/setup-node@v4
      - run: npm ci && npx cdk synth --quiet
      - run: npm ci && npx cdk synth --quiet
        working-directory: .base
      - uses: OWNER/cfnrisk@main
        with:
          old: .base/cdk.out
          paths: cdk.out
          args: --base-config .base/cfnrisk.toml
