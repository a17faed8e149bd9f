//! Opens the devices of a cast. This is the only part of a run that knows the two kinds apart.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::cast::{Cast, Member};
use crate::config::Plan;
use crate::device::adb::{self, Server};
use crate::device::sim::{self, SimDevice};
use crate::device::{Address, Device, DeviceError, Notify};

/// What one simulated device needs, with room for its neighbours.
const SIM_MEMORY: u64 = 1 << 30;

/// For each member that is the first on its seat, its device.
pub async fn open(
    cast: &Cast,
    plan: &Plan,
    notify: &Notify,
) -> Result<Vec<Option<Result<Box<dyn Device>, DeviceError>>>> {
    let seated = || cast.members.iter().enumerate().map(|(index, member)| (member.seat == index).then_some(member));
    let phones = seated().flatten().filter_map(|member| match &member.spec.address {
        Address::Adb { server, serial } => Some(adb_server(server.as_deref()).map(|server| (server, serial.clone()))),
        _ => None,
    });
    let phones: Vec<_> = phones.try_collect()?;
    let (permissions, notify) = (plan.permissions, notify.clone());
    let sim_options =
        sim::Options { permissions, confined: plan.confined, network: plan.sim_network, notify: notify.clone() };
    let Plan { agent, keep_installed, reboot, .. } = *plan;
    let adb_options =
        adb::Options { agent, agent_jar: plan.agent_jar.clone(), permissions, keep_installed, reboot, notify };
    let mut phones =
        if phones.is_empty() { Vec::new() } else { adb::open_all(&phones, &adb_options).await }.into_iter();
    let mut device = |member: &Arc<Member>| match member.spec.address {
        Address::Sim(api) => {
            Some(SimDevice::new(api, member.spec.target_sdk, sim_options.clone()).map(|sim| Box::new(sim) as _))
        }
        _ => phones.next().map(|phone| phone.map(|phone| Box::new(phone) as _)),
    };
    Ok(seated().map(|member| member.and_then(&mut device)).collect())
}

pub fn adb_server(address: Option<&str>) -> Result<Server> {
    address.map_or_else(Server::from_env, |address| Ok(Server::at(address)))
}

pub fn sims_that_fit() -> usize {
    let Ok(mut system) = sysinfo::System::new() else { return 2 };
    system.refresh_memory();
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    (system.available_memory().min(in_container.unwrap_or(u64::MAX)) / SIM_MEMORY).max(2) as usize
}
