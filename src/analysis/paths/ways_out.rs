//! The cuts in routing: a subnet that loses its way to a destination.

use ipnet::IpNet;

use super::{Cut, Outage};
use crate::analysis::{Analysis, Term, View};
use crate::behavior::overlay::Role;
use crate::template::Resource;
use crate::words::LogicalId;

/// A destination that a subnet can reach. A table that the stack ties to none stands for its subnets.
struct WayOut<'a> {
    subnet: Term,
    destination: Term,
    /// The route, then the association.
    owners: Vec<&'a LogicalId>,
}

impl<'a> Analysis<'a> {
    pub(super) fn ways_out_lost(&self) -> Vec<Cut<'a>> {
        if !self
            .changes()
            .any(|change| change.old.as_deref().is_some_and(is_routing))
        {
            return Vec::new();
        }
        let [olds, news] = self.views().map(ways_out);
        let lost = olds
            .into_iter()
            .filter(|old| self.stays(&old.subnet) && !news.iter().any(|new| new.may_cover(old)));
        lost.filter_map(|way| self.cut_of_way_out(way)).collect()
    }

    fn cut_of_way_out(
        &self,
        WayOut {
            subnet,
            destination,
            owners,
        }: WayOut<'a>,
    ) -> Option<Cut<'a>> {
        let change = owners
            .into_iter()
            .find_map(|id| self.update.changes.get(id))?;
        let mut clients = Vec::new();
        if let Some(id) = &subnet.resource {
            let users = self.referrers_of(id).into_iter();
            clients.extend(users.filter(|user| is_client(user)).map(|user| &user.id));
            if clients.is_empty() && !self.is_published(id) {
                return None;
            }
        }
        let outage = Outage::NoWayOut {
            subnet,
            destination,
            clients,
        };
        Some(Cut {
            change,
            outage,
            path: Vec::new(),
        })
    }
}

fn is_routing(resource: &Resource) -> bool {
    let overlay = &resource.behavior.overlay;
    !overlay.route.is_empty() || !overlay.routed.is_empty()
}

fn is_client(user: &Resource) -> bool {
    !is_routing(user) && !user.behavior.has_role(Role::Guard) && !user.behavior.only_joins()
}

fn ways_out<'a>(view: View<'_, 'a>) -> Vec<WayOut<'a>> {
    let mut subnets = Vec::new();
    for resource in view.stack.all().filter(|resource| resource.is_seen()) {
        for row in &resource.behavior.overlay.routed {
            let [subnet, table] =
                [&row.subnet, &row.table].map(|path| view.terms(resource, &[path]).pop());
            subnets.extend(
                subnet
                    .zip(table)
                    .map(|(subnet, table)| (subnet, table, &resource.id)),
            );
        }
    }

    let mut ways = Vec::new();
    for route in view.stack.all().filter(|resource| resource.is_seen()) {
        for row in &route.behavior.overlay.route {
            let Some((table, destination)) = view
                .terms(route, &[&row.table])
                .pop()
                .zip(view.terms(route, &row.destinations).pop())
            else {
                continue;
            };
            let way = |subnet: &Term, association: Option<&'a LogicalId>| WayOut {
                subnet: subnet.clone(),
                destination: destination.clone(),
                owners: [&route.id].into_iter().chain(association).collect(),
            };
            let own: Vec<_> = subnets.iter().filter(|(_, own, _)| *own == table).collect();
            if own.is_empty() {
                ways.push(way(&table, None));
            }
            ways.extend(
                own.into_iter()
                    .map(|(subnet, _, association)| way(subnet, Some(association))),
            );
        }
    }
    ways
}

impl WayOut<'_> {
    /// A default route leads to the internet, and does not stand in for one to a private network.
    fn may_cover(&self, other: &Self) -> bool {
        let [own, wanted] = [self, other].map(|way| way.destination.key.parse::<IpNet>().ok());
        let is_default = |range: Option<IpNet>| range.is_some_and(|range| range.prefix_len() == 0);
        self.subnet == other.subnet
            && match own.zip(wanted) {
                Some((own, wanted)) => {
                    own == wanted || own.contains(&wanted) && own.prefix_len() > 0
                }
                None => {
                    self.destination == other.destination
                        || !is_default(own) && self.owners[0] == other.owners[0]
                }
            }
    }
}
