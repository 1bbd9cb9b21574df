//! Builds nodes in code, for transforms.

use super::{Node, Span};

/// What [`object!`] takes as a value. `None` leaves the key out.
pub trait IntoNode {
    fn into_node(self) -> Option<Node>;
}

impl IntoNode for Node {
    fn into_node(self) -> Option<Node> {
        Some(self)
    }
}

impl IntoNode for &Node {
    fn into_node(self) -> Option<Node> {
        Some(self.clone())
    }
}

impl IntoNode for &str {
    fn into_node(self) -> Option<Node> {
        Some(Node::quoted(self, Span::default()))
    }
}

impl IntoNode for String {
    fn into_node(self) -> Option<Node> {
        self.as_str().into_node()
    }
}

impl<T: IntoNode> IntoNode for Option<T> {
    fn into_node(self) -> Option<Node> {
        self?.into_node()
    }
}

/// An empty list leaves its key out too.
impl<T: IntoNode> IntoNode for Vec<T> {
    fn into_node(self) -> Option<Node> {
        let items: Vec<_> = self.into_iter().filter_map(T::into_node).collect();
        (!items.is_empty()).then(|| Node::list(items, Span::default()))
    }
}

/// Builds a map node: `object! { "Ref" => id }`.
macro_rules! object {
    ($($key:expr => $value:expr),* $(,)?) => {{
        use $crate::document::{Entry, Node, Span};
        let entries: Vec<Option<Entry>> = vec![$(
            $crate::document::IntoNode::into_node($value).map(|value| Entry::new($key, value))
        ),*];
        Node::map(entries.into_iter().flatten(), Span::default())
    }};
}
pub(crate) use object;
