# Set CFNRISK_TOKEN as a masked variable: a project access token with the scope "api". CI_JOB_TOKEN cannot comment.
cfnrisk:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  resource_group: cfnrisk-$CI_MERGE_REQUEST_IID
  variables:
    GIT_DEPTH: 0
  cache:
    key: cfnrisk
    paths: [.cfnrisk]
    when: always
  script:
    - cargo install --locked --root .cfnrisk --git https://github.com/OWNER/cfnrisk
    - .cfnrisk/bin/cfnrisk diff --git-base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --comment
