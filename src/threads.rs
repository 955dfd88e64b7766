//! One job on several threads.

/// Runs `job` once for each thread number, the first on the calling thread.
pub fn on_threads<T: Send>(threads: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let job = &job;
        // If the system refuses a thread, the others do its work.
        let spawn =
            |thread| std::thread::Builder::new().spawn_scoped(scope, move || job(thread)).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let first = job(0);
        let joined = others.into_iter().map(|other| other.join());
        let joined =
            joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        std::iter::once(first).chain(joined).collect()
    })
}
