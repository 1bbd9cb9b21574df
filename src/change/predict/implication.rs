//! Whether one undecided condition holds wherever another does.

use crate::value::Value;
use crate::words::OrderedSet;

/// Each test doubles the cases to try.
const MOST_TESTS: usize = 12;

/// `false` also where that cannot be told.
pub fn implies(premise: &Value, conclusion: &Value) -> bool {
    let mut tests = OrderedSet::default();
    collect_tests(premise, &mut tests);
    collect_tests(conclusion, &mut tests);
    if tests.len() > MOST_TESTS {
        return false;
    }
    let cases = (0..1 << tests.len()).map(|bits| Case::numbered(bits, &tests));
    cases
        .filter(Case::is_possible)
        .all(|case| !case.satisfies(premise) || case.satisfies(conclusion))
}

fn collect_tests<'v>(condition: &'v Value, tests: &mut OrderedSet<&'v Value>) {
    let mut functions = ["Fn::And", "Fn::Or", "Fn::Not"].into_iter();
    match functions.find_map(|function| condition.arguments_of(function)) {
        Some(operands) => operands.iter().for_each(|own| collect_tests(own, tests)),
        None => tests.extend([condition]),
    }
}

/// The tests that hold. All others fail.
struct Case<'v>(Vec<&'v Value>);

impl<'v> Case<'v> {
    fn numbered(bits: usize, tests: &OrderedSet<&'v Value>) -> Self {
        let holding = tests.iter().enumerate().filter(|(n, _)| bits >> n & 1 == 1);
        Self(holding.map(|(_, test)| *test).collect())
    }

    /// No value equals two texts.
    fn is_possible(&self) -> bool {
        let mut compared = self.0.iter().filter_map(|test| compared_with_text(test));
        let mut seen = OrderedSet::default();
        compared.all(|value| seen.insert(value))
    }

    fn satisfies(&self, condition: &Value) -> bool {
        let holds = |operand| self.satisfies(operand);
        if let Some(operands) = condition.arguments_of("Fn::And") {
            operands.iter().all(holds)
        } else if let Some(operands) = condition.arguments_of("Fn::Or") {
            operands.iter().any(holds)
        } else if let Some(operands) = condition.arguments_of("Fn::Not") {
            !operands.iter().all(holds)
        } else {
            self.0.contains(&condition)
        }
    }
}

fn compared_with_text(test: &Value) -> Option<&Value> {
    match test.arguments_of("Fn::Equals")? {
        [value, text] => text.known().map(|_| value),
        _ => None,
    }
}
