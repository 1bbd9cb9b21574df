//! The blast radius of one root cause as a small tree, for Mermaid and for SVG.

use foldhash::{HashMap, HashSet};

use crate::report::{Change, Dependent, DependentKind, Impact, StackReport};
use crate::words::OrderedSet;
use crate::words::text::count;

/// One box of a picture.
pub struct Figure {
    pub label: String,
    pub kind: FigureKind,
    pub parent: Option<usize>,
    pub depth: usize,
    /// Its position among the stack's changes.
    pub change: Option<usize>,
}

#[derive(PartialEq)]
pub enum FigureKind {
    Changed(Impact),
    /// Its parent under a new ID.
    Renamed,
    /// A parameter or a mapping entry.
    Cause,
    Output,
    Outside {
        stack: String,
    },
    /// A count of what is not drawn.
    More,
}

impl FigureKind {
    /// Its name in a caption, and its CSS class.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Changed(impact) => impact.name(),
            Self::Renamed => Impact::Add.name(),
            Self::Cause => "cause",
            Self::Output => "output",
            Self::Outside { .. } => "outside",
            Self::More => "more",
        }
    }
}

/// Draws the pictures of one stack.
pub struct Painter<'a> {
    stack: &'a StackReport,
    positions: HashMap<&'a str, usize>,
    renamed: HashMap<&'a str, &'a str>,
    /// The changes that each root cause or change leads to directly.
    caused: HashMap<&'a str, Vec<&'a Change>>,
}

impl<'a> Painter<'a> {
    pub fn new(stack: &'a StackReport) -> Self {
        let renames = stack.renames.iter();
        let renamed: HashMap<_, _> = renames.map(|rename| (&*rename.from, &*rename.to)).collect();
        let successors: HashSet<_> = renamed.values().copied().collect();

        let mut caused: HashMap<&str, Vec<&Change>> = HashMap::default();
        for change in stack
            .changes
            .iter()
            .filter(|change| !successors.contains(&*change.id))
        {
            let cause = change.through.as_ref().unwrap_or(&change.root);
            if *cause != change.id {
                caused.entry(cause).or_default().push(change);
            }
        }
        let ids = stack.changes.iter().map(|change| change.id.as_str());
        Self {
            stack,
            positions: ids.zip(0..).collect(),
            renamed,
            caused,
        }
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn new_id_of(&self, id: &str) -> Option<&'a str> {
        self.renamed.get(id).copied()
    }

    /// Parents come before their children. What lies past `most` figures is folded into counts.
    pub fn picture(&self, root: &str, most: usize) -> Vec<Figure> {
        const DEEPEST: usize = 5;
        const WIDEST: usize = 8;

        let mut figures = vec![self.figure(root)];
        let mut next = 0;
        while let Some(depth) = figures.get(next).map(|parent| parent.depth + 1) {
            let mut children = self.children(&figures, next);
            let room = if depth > DEEPEST {
                0
            } else {
                most.saturating_sub(figures.len()).min(WIDEST)
            };
            if children.len() > room {
                let hidden = children.split_off(room).len();
                children.push(Figure::plain(&format!("{hidden} more"), FigureKind::More));
            }
            figures.extend(children.into_iter().map(|child| Figure {
                parent: Some(next),
                depth,
                ..child
            }));
            next += 1;
        }
        figures
    }

    fn figure(&self, id: &str) -> Figure {
        let change = self.position(id);
        let impact = change.map(|position| self.stack.changes[position].impact);
        Figure {
            change,
            ..Figure::plain(id, impact.map_or(FigureKind::Cause, FigureKind::Changed))
        }
    }

    fn dependents_of(&self, figure: &Figure) -> &'a [Dependent] {
        figure
            .change
            .map_or(&[], |position| &self.stack.changes[position].dependents)
    }

    fn children(&self, figures: &[Figure], position: usize) -> Vec<Figure> {
        let figure = &figures[position];
        match (&figure.kind, figure.parent) {
            (FigureKind::Output, Some(owner)) => {
                let dependents = self.dependents_of(&figures[owner]).iter();
                let importers =
                    dependents.filter(|importer| importer.through.as_ref() == Some(&figure.label));
                importers.map(Figure::outsider).collect()
            }
            (FigureKind::Renamed, _) => Vec::new(),
            (_, Some(_)) if figure.change.is_none() => Vec::new(),
            _ => self.consequences(figure),
        }
    }

    /// Serious changes first. More than a few plain updates are one figure.
    fn consequences(&self, figure: &Figure) -> Vec<Figure> {
        let new_id = self.new_id_of(&figure.label);
        let mut children = Vec::from_iter(new_id.map(|id| Figure {
            kind: FigureKind::Renamed,
            ..self.figure(id)
        }));
        let mut updated = OrderedSet::default();

        for change in self.caused.get(figure.label.as_str()).into_iter().flatten() {
            if change.impact <= Impact::Update {
                updated.insert(&change.id);
            } else {
                children.push(self.figure(&change.id));
            }
        }
        for dependent in self
            .dependents_of(figure)
            .iter()
            .filter(|direct| direct.through.is_none())
        {
            match dependent.kind {
                DependentKind::OtherStack => children.push(Figure::outsider(dependent)),
                DependentKind::Output | DependentKind::Export => {
                    children.push(Figure::plain(&dependent.id, FigureKind::Output))
                }
                DependentKind::Resource => {
                    if dependent.impact == Impact::Update && self.position(&dependent.id).is_some()
                    {
                        updated.insert(&dependent.id);
                    }
                }
            }
        }

        match updated.len() {
            0..=3 => children.extend(updated.iter().map(|id| self.figure(id))),
            many => children.push(Figure::plain(
                &count(many, "resource"),
                FigureKind::Changed(Impact::Update),
            )),
        }
        children
    }
}

impl Figure {
    fn plain(label: &str, kind: FigureKind) -> Self {
        Self {
            label: label.to_owned(),
            kind,
            parent: None,
            depth: 0,
            change: None,
        }
    }

    fn outsider(dependent: &Dependent) -> Self {
        let stack = dependent.stack.as_ref().unwrap_or(&dependent.id);
        let resource = dependent.resource.as_deref().unwrap_or("its resources");
        Self::plain(
            resource,
            FigureKind::Outside {
                stack: stack.clone(),
            },
        )
    }
}
