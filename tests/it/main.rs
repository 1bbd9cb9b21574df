//! Tests of the real binary. They are one program, since linking the AWS SDK takes long.

mod architecture;
mod audit;
mod aws_outside;
mod aws_plan;
mod aws_review;
mod cases;
mod config;
mod docs;
mod fix;
mod forges;
mod formats;
mod git;
mod inputs;
mod projects;
mod properties;
mod review;
mod secrets;
mod services;
mod snapshots;
mod stored;
mod support;
mod templates;
