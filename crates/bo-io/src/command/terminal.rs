//! Notices a command that waits on the terminal, as ssh and sudo do when they ask for a password.
//!
//! A command's process group is in the background. When a member reads from the terminal or changes its settings, the
//! system stops the group with SIGTTIN or SIGTTOU, and nothing would ever wake it.

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, waitid};
use std::process::Child;

pub(super) fn is_awaited_by(child: &Child) -> bool {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = waitid(WaitId::Pid(Pid::from_child(child)), options).ok().flatten();
    status.and_then(|status| status.stopping_signal()).is_some_and(is_terminal_signal)
        || has_stopped_descendant(child.id())
}

fn is_terminal_signal(signal: i32) -> bool {
    [Signal::TTIN.as_raw(), Signal::TTOU.as_raw()].contains(&signal)
}

/// A wrapper such as `timeout` ignores those signals, so that only its children stop. Linux shows them in /proc.
fn has_stopped_descendant(process: u32) -> bool {
    let read = |process: u32, file: &str| std::fs::read_to_string(format!("/proc/{process}/{file}"));
    let mut parents = vec![process];
    while let Some(parent) = parents.pop() {
        let children = read(parent, &format!("task/{parent}/children")).unwrap_or_default();
        for child in children.split_whitespace().flat_map(str::parse) {
            if read(child, "stat").is_ok_and(|stat| stopping_signal(&stat).is_some_and(is_terminal_signal)) {
                return true;
            }
            parents.push(child);
        }
    }
    false
}

/// In proc(5), the name is field 2, the state field 3, and the status that a parent would get field 52.
fn stopping_signal(stat: &str) -> Option<i32> {
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split_whitespace().collect();
    fields.first().filter(|&&state| state == "T")?;
    fields.get(52 - 3)?.parse().ok()
}
