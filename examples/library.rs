//! Uses cfnrisk as a library: `cargo run --example library`.

use cfnrisk::report::Severity;
use cfnrisk::{Options, Template};

fn main() -> cfnrisk::Result<()> {
    let deployed = Template::from_file("examples/shop/deployed.yaml")?;
    let proposed = Template::from_file("examples/shop/proposed.yaml")?;
    let report = cfnrisk::diff(&deployed, &proposed, &Options::default())?;

    println!("verdict: {}", report.verdict.name());
    for finding in report.stacks[0]
        .findings
        .iter()
        .filter(|finding| finding.severity == Severity::Stop)
    {
        println!("{}: {}", finding.rule, finding.message);
    }
    Ok(())
}
