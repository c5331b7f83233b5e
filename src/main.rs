use std::process::ExitCode;

fn main() -> ExitCode {
    // Mesa's layer for choosing a device looks for Wayland, and without this folder prints "error:" as it gives up.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    #[cfg(windows)]
    if console::has_no_command() && console::close_if_ours_alone() {
        return console::show_failure(perilune::run_command_line());
    }
    perilune::run_command_line()
}

/// The program is a console one, so that its commands print. A double click therefore gives it a console.
#[cfg(windows)]
mod console {
    use std::process::ExitCode;

    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
    use windows_sys::w;

    /// Explorer gives it no arguments, or the whole path of a file to open.
    pub fn has_no_command() -> bool {
        std::env::args_os().skip(1).all(|word| std::path::Path::new(&word).is_absolute())
    }

    pub fn close_if_ours_alone() -> bool {
        let mut processes = [0; 2];
        // SAFETY: the list is as long as is said.
        unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 && FreeConsole() != 0 }
    }

    pub fn show_failure(status: ExitCode) -> ExitCode {
        if status != ExitCode::SUCCESS {
            let text = w!("Perilune had to stop. Start it from a terminal to see why.");
            // SAFETY: both strings end in zero, and a box needs no owner.
            unsafe { MessageBoxW(std::ptr::null_mut(), text, w!("Perilune"), MB_ICONERROR) };
        }
        status
    }
}
