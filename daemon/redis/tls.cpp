#include "redis/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <cerrno>
#include <system_error>

namespace ackbridge::redis {

std::string tls_failure() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = code == 0 ? nullptr : ERR_reason_error_string(code);
  return reason == nullptr ? "" : reason;
}

Result<std::shared_ptr<SSL_CTX>> Tls::context() {
  const std::scoped_lock lock(mutex_);
  if (context_) return context_;
  const std::shared_ptr<SSL_CTX> made(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX* context = made.get();
  if (context == nullptr) return fail(Fault::outage, "cannot set up TLS: {}", tls_failure());
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, settings_.verify ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF);  // A reply shows its own end.
  SSL_CTX_set_read_ahead(context, 1);
  // OpenSSL would ask on the terminal for an encrypted key's password.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });

  const auto unreadable = [](const std::string& file) {
    return fail(Fault::outage, "cannot use `{}`: {}", file, tls_failure());
  };
  if (settings_.ca_file.empty()) {
    SSL_CTX_set_default_verify_paths(context);
    SSL_CTX_load_verify_dir(context, "/etc/ssl/certs");  // An OpenSSL that came with us looks elsewhere.
  } else if (SSL_CTX_load_verify_file(context, settings_.ca_file.c_str()) != 1) {
    return unreadable(settings_.ca_file);
  }
  if (!settings_.cert_file.empty()) {
    if (SSL_CTX_use_certificate_chain_file(context, settings_.cert_file.c_str()) != 1) {
      return unreadable(settings_.cert_file);
    }
    if (SSL_CTX_use_PrivateKey_file(context, settings_.key_file.c_str(), SSL_FILETYPE_PEM) != 1) {
      return unreadable(settings_.key_file);
    }
  }
  return context_ = made;
}

void Tls::forget_files() {
  const std::scoped_lock lock(mutex_);
  context_.reset();
}

Result<Tls::Channel> Tls::secure(int socket, const std::string& host) {
  ERR_clear_error();
  VALUE_OR_RETURN(shared, context());
  Channel channel(SSL_new(shared.get()), SSL_free);
  SSL* ssl = channel.get();
  const std::string& name = settings_.server_name.empty() ? host : settings_.server_name;
  if (ssl == nullptr || SSL_set_fd(ssl, socket) != 1 ||
      (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), name.c_str()) != 1 &&
       (SSL_set1_host(ssl, name.c_str()) != 1 || SSL_set_tlsext_host_name(ssl, name.c_str()) != 1))) {
    return fail(Fault::outage, "cannot set up TLS for `{}`: {}", name, tls_failure());
  }
  ERR_clear_error();

  int result = 0;
  do {
    errno = 0;
    result = SSL_connect(ssl);
  } while (result != 1 && errno == EINTR);
  if (result == 1) return channel;

  const std::string reason = tls_failure();
  if (const long verdict = SSL_get_verify_result(ssl); settings_.verify && verdict != X509_V_OK) {
    const bool is_name = verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
    return fail(Fault::outage, "the certificate of `{}` is refused: {}; {}", name,
                X509_verify_cert_error_string(verdict),
                is_name ? "use a name that it has, or set `tls.server_name`"
                        : "a private authority goes in `tls.ca_file`");
  }
  return fail(Fault::outage, "the TLS handshake failed: {}",
              reason.empty() ? "no answer; does this port speak TLS?" : reason);
}

}  // namespace ackbridge::redis
