//! A closed-loop load generator for a server on loopback. It checks each reply, and answers its input in JSON lines.

mod bursts;
mod line;

use std::io;
use std::process::ExitCode;

use bursts::{Bursts, LENGTHS, Pattern, Plan};
use pico_args::Arguments;

const USAGE: &str = "\
usage: load --pattern echo|room|brief|lasting --port N --connections N --active N --bytes N [--http] [--tls]

Opens the standing connections to 127.0.0.1. Then each line on standard input is a number of bursts, in which the active
connections all ask, and then all wait. --tls trusts any certificate, and needs the feature tls.

The exit status is 1 after a wrong, missing or extra byte, a connection that the server ends, or 30 s of waiting for it.";

fn plan() -> Result<Plan, Box<dyn std::error::Error>> {
    let mut args = Arguments::from_env();
    let plan = Plan {
        pattern: args.value_from_fn("--pattern", |name| match name {
            "echo" => Ok(Pattern::Echo),
            "room" => Ok(Pattern::Room),
            "brief" => Ok(Pattern::Brief),
            "lasting" => Ok(Pattern::Lasting),
            _ => Err("no such pattern"),
        })?,
        port: args.value_from_str("--port")?,
        connections: args.value_from_str("--connections")?,
        active: args.value_from_str("--active")?,
        bytes: args.value_from_str("--bytes")?,
        tls: args.contains("--tls"),
        http: args.contains("--http"),
    };
    if matches!(plan.pattern, Pattern::Echo | Pattern::Room) && !(1..=plan.connections).contains(&plan.active) {
        return Err("--active is from 1 to --connections".into());
    }
    if !LENGTHS.contains(&plan.bytes) {
        return Err(format!("--bytes is from {} to {}", LENGTHS.start(), LENGTHS.end()).into());
    }
    match args.finish().first() {
        Some(extra) => Err(format!("unexpected argument {}", extra.display()).into()),
        None => Ok(plan),
    }
}

fn run(plan: Plan) -> io::Result<()> {
    let mut bursts = Bursts::open(plan)?;
    println!("{{}}");
    for line in io::stdin().lines() {
        let count: usize = line?.parse().map_err(io::Error::other)?;
        let replies = (0..count).map(|_| bursts.next()).sum::<io::Result<usize>>()?;
        println!(r#"{{"replies":{replies}}}"#);
    }
    println!(r#"{{"closed":{}}}"#, bursts.close()?);
    Ok(())
}

fn main() -> ExitCode {
    match plan().map(run) {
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
