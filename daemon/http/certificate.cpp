#include "http/certificate.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/stat.h>

#include <system_error>

#include "core/log.h"

namespace ackbridge::http {
namespace {

std::string version_of(const config::Listener::Tls& files) {
  std::string version;
  for (const std::string* path : {&files.cert_file, &files.key_file}) {
    struct stat status{};
    stat(path->c_str(), &status);
    version += fmt::format("{} {} {}.{} ", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
  }
  return version;
}

std::string cause_or(std::string_view bad_content) {
  const unsigned long code = ERR_peek_error();
  return ERR_SYSTEM_ERROR(code) ? std::system_category().message(ERR_GET_REASON(code))
                                : std::string(bad_content);
}

}  // namespace

Result<Certificate> Certificate::load(const config::Listener::Tls& files) {
  Certificate certificate;
  certificate.files_ = files;
  certificate.version_ = version_of(files);
  certificate.context_.reset(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* context = certificate.context_.get();
  if (context == nullptr) return fail(Fault::config, "OpenSSL cannot set up TLS");
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_read_ahead(context, 1);
  // By default OpenSSL would ask the terminal for a key's passphrase.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  ERR_clear_error();
  if (SSL_CTX_use_PrivateKey_file(context, files.key_file.c_str(), SSL_FILETYPE_PEM) != 1) {
    return fail(Fault::config, "cannot load the TLS key {}: {}", files.key_file,
                cause_or("it is not a PEM private key without a passphrase"));
  }
  if (SSL_CTX_use_certificate_chain_file(context, files.cert_file.c_str()) != 1) {
    return fail(Fault::config, "cannot load the TLS certificate {}: {}", files.cert_file,
                cause_or("it is not a PEM certificate, or its key is too weak"));
  }
  if (SSL_CTX_check_private_key(context) != 1) {
    return fail(Fault::config, "the TLS key {} does not belong to the certificate {}", files.key_file,
                files.cert_file);
  }
  return certificate;
}

ssl_ctx_st* Certificate::context() {
  if (std::string version = version_of(files_); version != version_) {
    version_ = std::move(version);
    if (const auto renewed = load(files_)) {
      context_ = renewed->context_;
      log::info("took up the renewed TLS certificate {}", files_.cert_file);
    } else {
      log::warn("{}; keeping the former one", renewed.error().message);
    }
  }
  return context_.get();
}

}  // namespace ackbridge::http
