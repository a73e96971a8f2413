//! Starts children that cannot outlive this process, even after SIGKILL.

use std::{
    io,
    sync::{LazyLock, mpsc},
};

use tokio::{
    process::{Child, Command},
    runtime::Handle,
    sync::oneshot,
};

type Request = (Command, Handle, oneshot::Sender<io::Result<Child>>);

/// The kernel signals a child when the *thread* that forked it exits, so one thread that never
/// exits forks them all.
static FORKER: LazyLock<mpsc::Sender<Request>> = LazyLock::new(|| {
    let (sender, requests) = mpsc::channel::<Request>();
    std::thread::spawn(move || {
        for (mut command, runtime, reply) in requests {
            let _context = runtime.enter();
            drop(reply.send(command.spawn()));
        }
    });
    sender
});

pub async fn spawn(mut command: Command) -> io::Result<Child> {
    // In a group of its own, a signal meant for us does not cut an apply short.
    command.kill_on_drop(true).process_group(0);
    die_with_parent(&mut command);
    let (reply, child) = oneshot::channel();
    FORKER
        .send((command, Handle::current(), reply))
        .map_err(|_| io::Error::other("cannot fork"))?;
    child.await.map_err(io::Error::other)?
}

#[cfg(target_os = "linux")]
#[expect(
    unsafe_code,
    reason = "only the child itself, between fork and exec, can ask for the signal"
)]
fn die_with_parent(command: &mut Command) {
    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};
    let parent = getpid();
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe {
        command.pre_exec(move || {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            if getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
        });
    }
}

#[cfg(not(target_os = "linux"))]
fn die_with_parent(_: &mut Command) {}
