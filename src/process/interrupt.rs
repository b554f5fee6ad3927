//! Ctrl-C and its kin, as a flag that long work looks at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes SIGINT, SIGTERM and SIGHUP set the flag instead of ending this process.
pub(crate) fn install() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Under `nohup` a hang-up is meant to go unnoticed.
        if signal == SIGHUP && is_ignored(signal) {
            continue;
        }
        // Without the handler the signal ends us, and the helpers still clean up.
        let _ = signal_hook::flag::register(signal, Arc::clone(&REQUESTED));
    }
}

pub(crate) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and a null new action only queries.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
