//! A closed-loop load generator for a server on loopback. It checks each reply and prints a JSON line per round.

mod bursts;
mod connection;
mod fleet;
mod line;
mod nap;
mod protocol;
mod round;

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use bursts::{Bursts, Pattern, Plan};
use fleet::{Fleet, Shape};
use pico_args::Arguments;
use protocol::Protocol;

const USAGE: &str = "\
usage: load echo|repeat|http --port N [options]
       load bursts --pattern echo|room|brief --port N [--connections N] [--active N] [--bytes N] [--tls]

  echo     the reply is the request
  repeat   the same, but a request that starts with L is answered with 4096 copies of itself
  http     keep-alive GET; the reply is a 200 with a Content-Length

  bursts   the active connections all ask, and then all wait; each line on standard input is a number of bursts

  --connections N   connections to 127.0.0.1 (100); each makes one request when it opens
  --active N        how many of them always have a request in flight (all)
  --churn PERCENT   connections closed and reopened each second (0)
  --large-every N   echo, repeat: every Nth reply is 256 KiB instead of 64 bytes (never)
  --path PATH       http: what to get (/)
  --body TEXT       http: what the body must be (anything)
  --seconds S       length of a round, which then waits for all its replies (1)
  --rounds N        (1)
  --stepped         instead of --rounds, one round for each line on standard input
  --bytes N         bursts: the length of a message, from 5 to 8192 (64)
  --tls             bursts: speak TLS and trust any certificate; needs the feature tls

The first line of output is for opening the connections and the last for closing them. The exit status is 1
after a wrong, missing or extra byte, a connection that the server ends, or 30 s of waiting for it.";

type Parsed<T> = Result<T, Box<dyn std::error::Error>>;

enum Job {
    Steady(Steady),
    Bursts(Plan),
}

/// A load in which each active connection asks again as soon as it is answered.
struct Steady {
    shape: Shape,
    protocol: Protocol,
    round: Duration,
    /// `None` takes the cue for each round from standard input.
    rounds: Option<u64>,
}

fn job() -> Parsed<Job> {
    let mut args = Arguments::from_env();
    let protocol = match args.subcommand()?.as_deref() {
        Some("echo") => Some(Protocol::Echo { large_every: args.opt_value_from_str("--large-every")? }),
        Some("repeat") => Some(Protocol::Repeat { large_every: args.opt_value_from_str("--large-every")? }),
        Some("http") => Some(Protocol::Http {
            path: args.opt_value_from_str("--path")?.unwrap_or_else(|| "/".into()),
            body: args.opt_value_from_str("--body")?,
        }),
        Some("bursts") => None,
        _ => return Err("the first argument is the protocol".into()),
    };
    let port = args.value_from_str("--port")?;
    let connections = args.opt_value_from_str("--connections")?.unwrap_or(100);
    let active = args.opt_value_from_str("--active")?.unwrap_or(connections);
    if !(1..=connections).contains(&active) {
        return Err("--active is from 1 to --connections".into());
    }
    let job = match protocol {
        Some(protocol) => Job::Steady(steady(&mut args, protocol, port, connections, active)?),
        None => Job::Bursts(plan(&mut args, port, connections, active)?),
    };
    match args.finish().first() {
        Some(extra) => Err(format!("unexpected argument {}", extra.display()).into()),
        None => Ok(job),
    }
}

fn steady(args: &mut Arguments, protocol: Protocol, port: u16, connections: usize, active: usize) -> Parsed<Steady> {
    let churn_percent = args.opt_value_from_str("--churn")?.unwrap_or(0.0);
    if !(0.0..=100.0).contains(&churn_percent) {
        return Err("--churn is from 0 to 100".into());
    }
    let round = Duration::try_from_secs_f64(args.opt_value_from_str("--seconds")?.unwrap_or(1.0))?;
    let rounds = if args.contains("--stepped") { None } else { args.opt_value_from_str("--rounds")?.or(Some(1)) };
    Ok(Steady { shape: Shape { port, connections, active, churn_percent }, protocol, round, rounds })
}

fn plan(args: &mut Arguments, port: u16, connections: usize, active: usize) -> Parsed<Plan> {
    let pattern = match args.value_from_str::<_, String>("--pattern")?.as_str() {
        "echo" => Pattern::Echo,
        "room" => Pattern::Room,
        "brief" => Pattern::Brief,
        _ => return Err("--pattern is echo, room or brief".into()),
    };
    let bytes = args.opt_value_from_str("--bytes")?.unwrap_or(64);
    if !bursts::LENGTHS.contains(&bytes) {
        return Err(format!("--bytes is from {} to {}", bursts::LENGTHS.start(), bursts::LENGTHS.end()).into());
    }
    Ok(Plan { pattern, port, connections, active, bytes, tls: args.contains("--tls") })
}

fn run(job: Job) -> io::Result<()> {
    match job {
        Job::Steady(steady) => run_steady(steady),
        Job::Bursts(plan) => run_bursts(plan),
    }
}

fn run_steady(steady: Steady) -> io::Result<()> {
    let mut fleet = Fleet::new(steady.shape, steady.protocol)?;
    println!("{}", fleet.open()?.json("open"));
    let cues: Box<dyn Iterator<Item = ()>> = match steady.rounds {
        Some(rounds) => Box::new((0..rounds).map(drop)),
        None => Box::new(io::stdin().lines().map_while(Result::ok).map(drop)),
    };
    for () in cues {
        println!("{}", fleet.load(steady.round)?.json("round"));
    }
    println!("{}", fleet.close()?.json("close"));
    Ok(())
}

fn run_bursts(plan: Plan) -> io::Result<()> {
    let mut bursts = Bursts::open(plan)?;
    println!(r#"{{"phase":"open"}}"#);
    for line in io::stdin().lines() {
        let count: usize = line?.parse().map_err(io::Error::other)?;
        let replies = (0..count).map(|_| bursts.next()).sum::<io::Result<usize>>()?;
        println!(r#"{{"phase":"round","replies":{replies}}}"#);
    }
    println!(r#"{{"phase":"close","closed":{}}}"#, bursts.close()?);
    Ok(())
}

fn main() -> ExitCode {
    match job().map(run) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            eprintln!("load: {error}");
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("load: {error}\n\n{USAGE}");
            ExitCode::from(2)
        }
    }
}
