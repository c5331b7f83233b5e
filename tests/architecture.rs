//! The imports follow the table in docs/architecture.md.

use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn each_module_knows_only_what_it_may() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let (folders, order): (Vec<&str>, Vec<&str>) = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
        .partition(|name| name.contains('/'));
    assert!(folders.iter().all(|folder| root.join("src").join(folder).is_dir()), "{folders:?}");
    assert_eq!(
        order.len() + 2,
        std::fs::read_dir(root.join("src")).unwrap().count(),
        "all but lib.rs and main.rs"
    );
    for (place, &module) in order.iter().enumerate() {
        let allowed: &[&str] = match module {
            "evolve" => &["choice", "math", "evolve"],
            "strokes" => &["math", "strokes"],
            "render" => &["error", "choice", "math", "strokes", "render"],
            _ => &order[..=place],
        };
        for path in sources(&root.join("src").join(module))
            .iter()
            .filter(|path| !path.to_string_lossy().ends_with("tests.rs"))
        {
            let text = std::fs::read_to_string(path).unwrap().replace("pub mod tests", "mod tests");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for used in code
                .split("crate::")
                .skip(1)
                .map(|rest| rest.split(|c: char| !c.is_alphabetic()).next().unwrap())
            {
                assert!(allowed.contains(&used), "{} uses `{used}`", path.display());
            }
            let opens_window = ["game", "app"].contains(&module) || path.ends_with("cli/windows.rs");
            assert!(!code.contains("crate::game") || opens_window, "{} uses the game", path.display());
            let barred: &[&str] = match module {
                "snapshot" | "scene" | "store" => &["Trainer", "Episode", "Executor", "Controller", ".fly("],
                "pictures" => &["Trainer", "RunWriter"],
                "film" => &["Trainer::", "RunWriter", ".step()"],
                _ => &[],
            };
            for name in barred {
                assert!(!code.contains(name), "{} flies or trains, with `{name}`", path.display());
            }
            assert!(!code.contains("wgpu::") || ["render", "app"].contains(&module), "{}", path.display());
            assert!(!code.contains("winit::") || module == "app", "{}", path.display());
        }
    }
}
