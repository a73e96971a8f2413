use prost_build::{Config, Service, ServiceGenerator};

/// Both protocols share their messages, so one client serves both and needs only each method's path.
struct MethodPaths;

impl ServiceGenerator for MethodPaths {
    fn generate(&mut self, service: Service, out: &mut String) {
        for method in &service.methods {
            let path = format!("/{}.{}/{}", service.package, service.proto_name, method.proto_name);
            out.push_str(&format!("pub const {}: &str = {path:?};\n", method.name.to_uppercase()));
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors =
        protox::compile(["tfplugin5.proto", "tfplugin6.proto", "plugin.proto"], ["proto"])?;
    // A derived `Debug` would print state bytes.
    Config::new()
        .skip_debug([".tfplugin"])
        .service_generator(Box::new(MethodPaths))
        .compile_fds(descriptors)?;
    Ok(())
}
