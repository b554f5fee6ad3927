//! Work that is worth doing only for as long as counterex runs anyway.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

thread_local! {
    /// On a background thread, the flag that calls its work off.
    static CALLED_OFF: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Programs started from its threads give way to all others. Dropping it interrupts them.
#[derive(Default)]
pub(crate) struct Background {
    called_off: Arc<AtomicBool>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Background {
    pub(crate) fn start(&self, work: impl FnOnce() + Send + 'static) {
        let called_off = Arc::clone(&self.called_off);
        let thread = thread::Builder::new().spawn(|| {
            CALLED_OFF.with(|flag| _ = flag.set(called_off));
            work();
        });
        self.threads.lock().unwrap_or_else(PoisonError::into_inner).extend(thread);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.called_off.store(true, Ordering::Relaxed);
        for thread in self.threads.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            let _ = thread.join();
        }
    }
}

pub(super) fn is_current() -> bool {
    CALLED_OFF.with(|flag| flag.get().is_some())
}

pub(super) fn is_called_off() -> bool {
    CALLED_OFF.with(|flag| flag.get().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;
    use crate::process::{Cell, Ending, Launch, Limits, MIB};

    #[test]
    fn dropping_it_interrupts_its_programs() {
        let (background, (sender, endings)) = (Background::default(), mpsc::channel());
        background.start(move || {
            let argv = ["/bin/sh", "-c", "sleep 20"].map(String::from).into();
            let launch = Launch { argv, env: Vec::new(), stack: MIB };
            let limits = Limits::new(Duration::from_secs(20), 64 * MIB);
            let run = Cell::open(None, MIB).unwrap().run(&launch, b"", limits).unwrap();
            sender.send(run.ending).unwrap();
        });
        drop(background);
        assert_eq!(endings.try_recv(), Ok(Ending::Interrupted));
    }
}
