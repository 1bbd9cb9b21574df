//! The cuts by a network ACL, whose entries are asked in order and keep no state.

use std::ops::RangeInclusive;

use ipnet::IpNet;

use super::{Cut, Outage};
use crate::analysis::{Analysis, Term, View};
use crate::behavior::overlay::Direction;
use crate::template::Resource;

/// One that every operating system takes for the replies to its requests.
const REPLY_PORT: u16 = 49152;
const HTTPS_PORT: u16 = 443;
const EVERY_PROTOCOL: &str = "-1";
const TCP: &str = "6";

struct AclEntry<'a> {
    resource: &'a Resource,
    acl: Term,
    direction: Direction,
    is_deny: bool,
    peer: Term,
    tcp_ports: RangeInclusive<u16>,
}

/// TCP traffic that an entry is there for.
pub struct Traffic {
    pub acl: Term,
    pub direction: Direction,
    pub peer: Term,
    pub port: u16,
}

impl<'a> Analysis<'a> {
    pub(super) fn traffic_dropped(&self) -> Vec<Cut<'a>> {
        if !self.changes().any(|change| is_entry(change.resource())) {
            return Vec::new();
        }
        let [olds, news] = self.views().map(entries_in_order);
        let allowing = olds.iter().filter(|old| !old.is_deny);
        let in_use = allowing.filter(|old| self.filters_a_subnet(&old.acl));
        in_use
            .filter_map(|old| self.cut_of_entry(old, [&olds, &news]))
            .collect()
    }

    fn cut_of_entry(&self, old: &AclEntry<'a>, sides: [&[AclEntry<'a>]; 2]) -> Option<Cut<'a>> {
        let is_let_through = |traffic: &Traffic, entries| {
            traffic.decided_by(entries).is_some_and(|own| !own.is_deny)
        };
        let traffic = old.purposes().find(|traffic| {
            is_let_through(traffic, sides[0]) && !is_let_through(traffic, sides[1])
        })?;
        let deny = traffic.decided_by(sides[1]);
        let entries = deny.into_iter().chain([old]);
        let owners: Vec<_> = entries.map(|own| own.resource.id.clone()).collect();
        Some(Cut {
            change: self.change_behind(&owners)?,
            outage: Outage::Dropped {
                traffic,
                ignores_ports: deny.is_some_and(AclEntry::ignores_its_ports),
            },
            path: Vec::new(),
        })
    }

    /// One of another stack is taken to.
    fn filters_a_subnet(&self, acl: &Term) -> bool {
        let Some(id) = &acl.resource else {
            return true;
        };
        self.is_published(id)
            || self
                .referrers_of(id)
                .into_iter()
                .any(|user| !is_entry(user))
    }
}

impl<'a> AclEntry<'a> {
    /// `None` for one that is not for TCP. What is not known counts toward letting traffic through.
    fn of(resource: &'a Resource, view: View<'_, 'a>) -> Option<Self> {
        let row = resource.behavior.overlay.acl.first()?;
        let is_deny = resource.get("RuleAction").known() == Some("deny");
        let port = |key| Some(resource.get("PortRange").get(key).number()? as u16);
        let tcp_ports = match (
            resource.get("Protocol").known(),
            port("From").zip(port("To")),
        ) {
            (Some(EVERY_PROTOCOL), _) => 0..=u16::MAX,
            (Some(TCP), Some((first, last))) => first..=last,
            (Some(TCP) | None, _) if !is_deny => 0..=u16::MAX,
            _ => return None,
        };
        let is_outward = resource
            .get("Egress")
            .known()
            .is_some_and(|own| own.eq_ignore_ascii_case("true"));
        Some(Self {
            resource,
            acl: view.terms(resource, &[&row.list]).pop()?,
            direction: if is_outward {
                Direction::Out
            } else {
                Direction::In
            },
            is_deny,
            peer: view.terms(resource, &row.peers).pop()?,
            tcp_ports,
        })
    }

    fn ignores_its_ports(&self) -> bool {
        self.resource.get("Protocol").known() == Some(EVERY_PROTOCOL)
            && self.resource.get("PortRange").is_present()
    }

    /// To close another port to the whole internet, as that of SSH, is routine.
    fn purposes(&self) -> impl Iterator<Item = Traffic> {
        let is_for_everyone = range_of(&self.peer).is_some_and(|range| range.prefix_len() == 0);
        let only_port = Some(*self.tcp_ports.start())
            .filter(|first| first == self.tcp_ports.end() && !is_for_everyone);
        let ports = [HTTPS_PORT, REPLY_PORT].into_iter().chain(only_port);
        ports
            .filter(|port| self.tcp_ports.contains(port))
            .map(|port| Traffic {
                acl: self.acl.clone(),
                direction: self.direction,
                peer: self.peer.clone(),
                port,
            })
    }

    /// An allow decides if it takes some of the peers, and a deny if it takes them all.
    fn decides(&self, traffic: &Traffic) -> bool {
        let takes_peer = match (range_of(&self.peer), range_of(&traffic.peer)) {
            (Some(own), Some(peer)) => own.contains(&peer) || !self.is_deny && peer.contains(&own),
            (Some(own), None) if own.prefix_len() == 0 => true,
            _ => self.peer == traffic.peer || !self.is_deny,
        };
        (&self.acl, self.direction) == (&traffic.acl, traffic.direction)
            && self.tcp_ports.contains(&traffic.port)
            && takes_peer
    }
}

impl Traffic {
    pub fn is_reply(&self) -> bool {
        self.port == REPLY_PORT
    }

    /// What no entry decides is dropped.
    fn decided_by<'e, 'a>(&self, entries: &'e [AclEntry<'a>]) -> Option<&'e AclEntry<'a>> {
        entries.iter().find(|entry| entry.decides(self))
    }
}

fn entries_in_order<'a>(view: View<'_, 'a>) -> Vec<AclEntry<'a>> {
    let all = view.stack.all();
    let mut entries: Vec<_> = all.filter_map(|own| AclEntry::of(own, view)).collect();
    entries.sort_by_key(|entry| {
        let unknown = if entry.is_deny { u16::MAX } else { 0 };
        let number = entry.resource.get("RuleNumber").number();
        number.map_or(unknown, |number| number as u16)
    });
    entries
}

fn is_entry(resource: &Resource) -> bool {
    !resource.behavior.overlay.acl.is_empty()
}

fn range_of(peer: &Term) -> Option<IpNet> {
    peer.key.parse().ok()
}
