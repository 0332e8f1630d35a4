//! Where requests and keys go: proxies, private CAs and redirects.

use std::net::TcpListener;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;

use super::{
    ANSWER, FILES, QUESTION, ask, assert_answered, assert_stopped, on_every_protocol, project,
};
use crate::support::model::{FakeModel, KEY, Protocol, raw, says};
use crate::support::project::Project;

#[test]
fn a_providers_usual_key_is_not_sent_to_another_host() {
    on_every_protocol(|protocol| {
        let model = FakeModel::script([says(ANSWER), says(ANSWER)]).speaking(protocol);
        let usual = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "OLLAMA_API_KEY"];
        let project = project(&model).with_env(usual.map(|name| (name, "planted-marker")));
        assert_answered(&project.ask(QUESTION));
        assert_eq!(
            model.request(0).header("authorization"),
            Some(format!("Bearer {KEY}").as_str())
        );
        assert_answered(&project.with_env([("ASKBASE_API_KEY", "")]).ask(QUESTION));
        assert!(!format!("{:?}", model.requests()).contains("planted-marker"));
        assert_eq!(model.request(1).header("authorization"), None);
    });
}

#[test]
fn a_redirect_is_followed_only_within_the_server() {
    let redirect = |target: &str| raw(307, "text/plain", "").header("location", target);
    assert_answered(&ask(Protocol::Anthropic, [redirect("/v1/messages?moved"), says(ANSWER)]).0);
    let elsewhere = FakeModel::script([says(ANSWER)]);
    let target = format!("{}/v1/messages", elsewhere.base_url());
    assert_stopped(
        &ask(Protocol::Anthropic, [redirect(&target)]).0,
        "error",
        &[&target, "base_url"],
    );
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_base_url_may_be_written_as_other_tools_want_it() {
    for (protocol, path) in [
        (Protocol::Anthropic, "/v1/"),
        (Protocol::Ollama, "/v1"),
        (Protocol::Chat, "/v1/chat/completions"),
        (Protocol::Responses, "/v1/?api-version=1"),
    ] {
        let model = FakeModel::script([says(ANSWER)]).speaking(protocol);
        let base_url = format!("http://127.0.0.1:{}{path}", model.port());
        assert_answered(&project(&model).with_env([("ASKBASE_BASE_URL", base_url)]).ask(QUESTION));
    }
}

#[test]
fn a_server_that_is_down_is_named_without_its_password() {
    // Bound but never listening, so the port is ours and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    let base_url = format!("http://me:planted-marker@{address}");
    let settings = [("ASKBASE_MODEL", "ollama:any"), ("ASKBASE_BASE_URL", &base_url)];
    let answer = Project::new(&FILES).with_env(settings).ask(QUESTION);
    assert_stopped(&answer, "error", &[&format!("http://{address}"), "ollama serve"]);
    assert!(!answer.to_string().contains("planted-marker"));
}

/// `0.0.0.0` reaches this machine's own servers without being loopback, which skips any proxy.
#[cfg(unix)]
#[test]
fn a_proxy_is_used_except_for_no_proxy_and_loopback() {
    let model = FakeModel::respond(|_| says(ANSWER));
    let proxy = FakeModel::respond(|_| crate::support::model::fails(403, "the proxy says no"));
    let ask = |host: &str, no_proxy: &str| {
        let settings = [
            ("HTTP_PROXY", proxy.base_url()),
            ("NO_PROXY", no_proxy.to_owned()),
            ("ASKBASE_BASE_URL", format!("http://{host}:{}", model.port())),
        ];
        project(&model).with_env(settings).ask(QUESTION)
    };
    assert_answered(&ask("0.0.0.0", "example.org, 0.0.0.0"));
    assert_answered(&ask("127.0.0.1", ""));
    assert!(proxy.requests().is_empty() && proxy.lookups().is_empty());
    assert_stopped(&ask("0.0.0.0", "example.org"), "error", &["the proxy says no"]);
}

/// Other systems keep their trusted certificates where a test cannot add one.
#[cfg(target_os = "linux")]
#[test]
fn a_private_ca_is_named_as_the_cause_until_it_is_trusted() {
    let model = FakeModel::script([says(ANSWER)]);
    let runtime = Runtime::new().unwrap();
    let (port, ca) = serve_tls(&runtime, model.port());
    let project =
        project(&model).with_env([("ASKBASE_BASE_URL", format!("https://localhost:{port}"))]);
    assert_stopped(&project.ask(QUESTION), "error", &["certificate", "SSL_CERT_FILE"]);
    assert!(model.requests().is_empty());
    let file = project.home.join("ca.pem");
    std::fs::write(&file, ca).unwrap();
    assert_answered(&project.with_env([("SSL_CERT_FILE", file.to_str().unwrap())]).ask(QUESTION));
}

/// Puts TLS from a new CA in front of a port. Gives the new port and the CA's certificate.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
fn serve_tls(runtime: &Runtime, plain_port: u16) -> (u16, String) {
    let mut ca = CertificateParams::default();
    ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    ca.distinguished_name.push(DnType::CommonName, "Test CA");
    let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate =
        CertificateParams::new(["localhost".to_owned()]).unwrap().signed_by(&key, &ca);
    let chain = vec![certificate.unwrap().der().clone()];
    let config = ServerConfig::builder_with_provider(default_provider().into());
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, key.into());
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    runtime.spawn(async move {
        let listener = tokio::net::TcpListener::from_std(listener).unwrap();
        while let Ok((socket, _)) = listener.accept().await {
            let handshake = acceptor.accept(socket);
            tokio::spawn(async move {
                let mut plain = TcpStream::connect(("127.0.0.1", plain_port)).await?;
                tokio::io::copy_bidirectional(&mut handshake.await?, &mut plain).await
            });
        }
    });
    (port, ca.pem())
}
