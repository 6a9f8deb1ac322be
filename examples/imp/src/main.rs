fn main() -> std::process::ExitCode {
    imp::driver(imp::pipeline::pipeline()).main()
}
