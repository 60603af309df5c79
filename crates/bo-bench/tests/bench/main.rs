//! `bo-bench` as its users run it.

#[cfg(unix)]
mod commands;
mod durability;
mod earlier;
#[cfg(unix)]
mod manual;
mod outputs;
mod papers;
mod scratch;
#[cfg(unix)]
mod slurm;
mod study_file;
