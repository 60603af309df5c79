use signal_hook::{consts, flag};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Has Ctrl-C, SIGTERM and the loss of the terminal set `stop`, in place of ending this process.
///
/// A [`Command`](crate::Command) has a process group of its own, which those signals do not reach. It ends when the
/// `stop` that it was given is set.
pub fn stop_on_signals(stop: &Arc<AtomicBool>) {
    let signals = [consts::SIGINT, consts::SIGTERM].into_iter();
    // `nohup` leaves no terminal on standard error, and its hang-ups must stay ignored.
    #[cfg(unix)]
    let signals =
        signals.chain(std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(consts::SIGHUP));
    for signal in signals {
        flag::register(signal, stop.clone()).expect("these signals can be handled");
    }
}
