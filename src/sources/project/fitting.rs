//! Ties a parameter file that nothing names to the template whose parameters it fits.

use std::path::{Path, PathBuf};

use super::sam::is_samconfig;
use super::scan::{has_ending, has_parameter_ending, is_shaped_like_a_template};
use crate::document::Files;
use crate::template::{Parameters, Template};

pub struct LooseValues {
    pub path: PathBuf,
    pub parameters: Parameters,
}

/// How well a file fits a template. The fields count in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    known_keys: usize,
    is_named_after_it: bool,
    shared_folders: usize,
    gives_all_required: bool,
}

impl LooseValues {
    /// `None` for a file that holds no parameter values, or that has its own way to a template.
    pub fn at(files: &dyn Files, path: &Path) -> Option<Self> {
        // AWS takes 200 parameters, and a larger file is data.
        const LARGEST: usize = 64 << 10;

        if !has_ending(path, &["json", "yaml", "yml"])
            || is_samconfig(path)
            || has_parameter_ending(path)
        {
            return None;
        }
        let bytes = files
            .glance(path)
            .ok()
            .filter(|bytes| bytes.len() <= LARGEST)?;
        // Parsing is the cost, and most such files are templates.
        let text = String::from_utf8_lossy(&bytes);
        if text.contains("AWS::") && is_shaped_like_a_template(&text) {
            return None;
        }
        let parameters = Parameters::read(&Glimpse { files, path, bytes }, path).ok()?;
        (!parameters.values.is_empty()).then(|| Self {
            path: path.to_owned(),
            parameters,
        })
    }

    /// A key that the template has since dropped does not spoil the fit.
    pub fn fits(&self, template: &Template) -> bool {
        self.known_keys(template) * 4 >= self.parameters.values.len() * 3
    }

    fn known_keys(&self, template: &Template) -> usize {
        let names = self.parameters.values.keys();
        names
            .filter(|name| template.declares_parameter(name))
            .count()
    }

    /// The one template that fits best. Where two fit as well, a guess could raise a false stop.
    pub fn best_of<'t>(&self, templates: &[(&'t Path, &Template)]) -> Option<&'t Path> {
        let fitting = templates.iter().filter(|(_, template)| self.fits(template));
        let mut ranked: Vec<_> = fitting
            .map(|&(path, template)| (self.fitness(path, template), path))
            .collect();
        ranked.sort();
        let (best, path) = ranked.pop()?;
        ranked
            .last()
            .is_none_or(|(second, _)| *second < best)
            .then_some(path)
    }

    fn fitness(&self, path: &Path, template: &Template) -> Fitness {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let folders = self.path.components().zip(path.components());
        let mut declared = template.root().entries_of("Parameters").iter();
        Fitness {
            known_keys: self.known_keys(template),
            is_named_after_it: self.path.to_string_lossy().contains(&*stem),
            shared_folders: folders.take_while(|(own, other)| own == other).count(),
            gives_all_required: declared.all(|entry| {
                entry.value.get("Default").is_some() || self.parameters.has(&entry.key)
            }),
        }
    }
}

/// A file that was only glanced at, so that parsing it does not make it an input.
struct Glimpse<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    bytes: Vec<u8>,
}

impl Files for Glimpse<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path == self.path {
            Ok(self.bytes.clone())
        } else {
            self.files.glance(path)
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(path)
    }
}
