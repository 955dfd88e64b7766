mod input;
mod schedule;

fn main() {}
