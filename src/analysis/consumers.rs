//! Searches other stacks for what this one exports, publishes or owns.

use std::sync::OnceLock;

use foldhash::HashMap;
use wildmatch::WildMatch;

use super::{Needs, Use, Used};
use crate::template::{Environment, Id, PropertyPath, Resource, Stack, Unknown, Value};

/// Other stacks. Their indexes are built on first use, so an update that loses nothing pays nothing.
#[derive(Default)]
pub struct Consumers<'a> {
    stacks: Vec<(&'a str, &'a Environment, &'a Stack)>,
    lookups: OnceLock<Index<'a>>,
    literals: OnceLock<Index<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Import,
    StackOutput,
    Ssm,
    Literal,
}

#[derive(Clone)]
struct Site<'a> {
    stack: usize,
    holder: Option<&'a Resource>,
    path: PropertyPath,
}

type Index<'a> = HashMap<Way, HashMap<String, Vec<Site<'a>>>>;

impl<'a> Consumers<'a> {
    pub fn add(&mut self, name: &'a str, environment: &'a Environment, stack: &'a Stack) {
        self.stacks.push((name, environment, stack));
    }

    /// The uses, by stacks other than the one called `name`, of what it needs looked up.
    pub fn uses(&self, needs: &Needs, name: &str, environment: &Environment) -> Vec<Use> {
        let mut uses = Vec::new();
        let mut find = |way: Way, wanted: &str, used: Used| {
            for (site, certain) in self.sites(way, wanted) {
                let (stack, place, _) = self.stacks[site.stack];
                let is_reachable = way == Way::StackOutput || place.may_be_beside(environment);
                let (resource, kind) =
                    site.holder.map(|holder| (holder.id.to_string(), holder.kind.to_string())).unwrap_or_default();
                let via = match way {
                    Way::StackOutput => format!("{}, by Fn::GetStackOutput", site.path),
                    Way::Ssm => format!("{}, by an SSM parameter", site.path),
                    _ => site.path.to_string(),
                };
                let found = Use { used: used.clone(), stack: stack.to_owned(), resource, kind, via, certain };
                if (stack != name || place != environment) && is_reachable {
                    uses.push(found);
                }
            }
        };
        let resource = |id: &Id| Used { resource: Some(id.clone()), export: None };
        let stack_name = environment.stack_name.as_deref().unwrap_or(name);
        needs.exports.iter().for_each(|(id, export)| {
            find(Way::Import, &pattern(export), Used { export: Some(id.clone()), resource: None })
        });
        needs
            .outputs
            .iter()
            .for_each(|(id, output)| find(Way::StackOutput, &format!("{stack_name}/{output}"), resource(id)));
        needs.parameters.iter().for_each(|(id, parameter)| find(Way::Ssm, &pattern(parameter), resource(id)));
        needs.identifiers.iter().for_each(|(id, text)| find(Way::Literal, text, resource(id)));
        let key = |found: &Use| {
            (found.used.export.clone(), found.used.resource.clone(), found.stack.clone(), found.resource.clone())
        };
        uses.sort_by_cached_key(|found| (key(found), !found.certain, found.via.clone()));
        uses.dedup_by_key(|found| key(found));
        uses
    }

    /// The sites that name `wanted`, each with whether it surely does.
    fn sites(&self, way: Way, wanted: &str) -> Vec<(&Site<'a>, bool)> {
        let index = match way {
            Way::Literal => self.literals.get_or_init(|| self.index(literals_in)),
            _ => self.lookups.get_or_init(|| self.index(lookups_in)),
        };
        let Some(names) = index.get(&way) else { return Vec::new() };
        if way == Way::Literal {
            return names.get(wanted).into_iter().flatten().map(|site| (site, true)).collect();
        }
        // A name that is all holes would match everything.
        let covers = |pattern: &str, name: &str| {
            pattern.contains('*') && pattern.contains(char::is_alphanumeric) && WildMatch::new(pattern).matches(name)
        };
        let matching = names.iter().filter(|(name, _)| *name == wanted || covers(name, wanted) || covers(wanted, name));
        matching
            .flat_map(|(name, sites)| sites.iter().map(move |site| (site, name == wanted && !wanted.contains('*'))))
            .collect()
    }

    fn index(&self, names_in: fn(&PropertyPath, &Value) -> Vec<(Way, String)>) -> Index<'a> {
        let mut index = Index::default();
        for (position, &(_, _, stack)) in self.stacks.iter().enumerate() {
            let resources = stack.resources.values().map(|resource| (Some(resource), &resource.properties));
            for (holder, value) in resources.chain(stack.outputs.values().map(|output| (None, &output.value))) {
                value.leaves(&mut |path, leaf| {
                    leaf.walk(&mut |part| {
                        for (way, name) in names_in(path, part) {
                            let site = Site { stack: position, holder, path: path.clone() };
                            index.entry(way).or_default().entry(name).or_default().push(site);
                        }
                    });
                });
            }
        }
        index
    }
}

/// A name with `*` for each hole.
fn pattern(name: &Value) -> String {
    name.parts().iter().map(|part| part.known().unwrap_or("*")).collect()
}

fn lookups_in(_: &PropertyPath, value: &Value) -> Vec<(Way, String)> {
    if let Some([name]) = value.arguments_of("Fn::ImportValue") {
        return vec![(Way::Import, pattern(name))];
    }
    if let Some([call]) = value.arguments_of("Fn::GetStackOutput") {
        return vec![(
            Way::StackOutput,
            format!("{}/{}", pattern(call.get("StackName")), pattern(call.get("OutputName"))),
        )];
    }
    if let Some([name]) = value.arguments_of(Unknown::SSM_VALUE) {
        return vec![(Way::Ssm, pattern(name))];
    }
    let references = value.written().unwrap_or_default().split("{{resolve:ssm:").skip(1);
    references.filter_map(|rest| Some((Way::Ssm, rest.split([':', '}']).next()?.to_owned()))).collect()
}

/// The whole text, the items of a list in it, and the parts of an ARN or an endpoint.
fn literals_in(path: &PropertyPath, value: &Value) -> Vec<(Way, String)> {
    let is_prose = path.keys().any(|key| key.ends_with("Tags") || key.ends_with("Description"));
    let Some(text) = value.known().filter(|_| !is_prose) else { return Vec::new() };
    let mut names = Vec::new();
    for word in text.split([',', ' ', '"', '\'', '=', '\n']).filter(|word| !word.is_empty()) {
        names.push(word);
        if word.starts_with("arn:") {
            names.extend(word.split([':', '/']).skip(5));
        } else if word.contains(".amazonaws.com") {
            let host = word.rsplit("//").next().and_then(|rest| rest.split([':', '/']).next()).unwrap_or_default();
            names.extend([host].into_iter().chain(host.split('.').next().filter(|_| host.matches('.').count() > 2)));
        }
    }
    // A plain word inside a longer text is too likely to be chance.
    names.retain(|name| *name == text || text.starts_with("arn:") || name.contains(|c: char| !c.is_alphabetic()));
    names.into_iter().map(|name| (Way::Literal, name.to_owned())).collect()
}
