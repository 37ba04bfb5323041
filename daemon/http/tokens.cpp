#include "http/tokens.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>

#include <algorithm>
#include <charconv>
#include <ctime>

#include "core/json_text.h"
#include "http/url.h"
#include "json/base64.h"
#include "json/document.h"

namespace ackbridge::http {
namespace {

using config::Role;

// Allows for the difference between our clock and the issuer's.
constexpr double leeway_seconds = 30;

double seconds_now() { return static_cast<double>(std::time(nullptr)); }

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.begin());
}

std::string from_base64url(std::string_view text) {
  std::string standard(text);
  std::ranges::replace(standard, '-', '+');
  std::ranges::replace(standard, '_', '/');
  standard.append((4 - standard.size() % 4) % 4, '=');
  return json::from_base64(standard).value_or("");
}

// Whether the claim is that string, or a list with it.
bool claims(const json::Value& root, std::string_view name, std::string_view wanted) {
  const json::Value* claim = root.find(name);
  if (claim == nullptr) return false;
  if (!claim->is_array()) return claim->string == wanted;
  for (const json::Value& element : *claim) {
    if (element.string == wanted) return true;
  }
  return false;
}

// 0 if it is absent.
Result<double> time_claim(const json::Value& root, std::string_view name) {
  const json::Value* claim = root.find(name);
  if (claim == nullptr) return 0;
  double seconds = 0;
  if (std::from_chars(claim->text.begin(), claim->text.end(), seconds).ec == std::errc()) {
    return std::max(seconds, 1.0);
  }
  return fail(Fault::rejected, "Invalid token: `{}` is not a number", name);
}

}  // namespace

bool equal_in_constant_time(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.begin(), right.begin(), left.size()) == 0;
}

bool Identity::may(Access access) const {
  return std::ranges::any_of(roles, [&](Role role) {
    return role == Role::admin || (role == Role::read_write && access != Access::admin) ||
           (role == Role::read_only && access == Access::read) ||
           (role == Role::write_only && access == Access::push);
  });
}

bool Identity::has_expired() const { return expires_at != 0 && seconds_now() > expires_at + leeway_seconds; }

Result<Tokens> Tokens::load(const config::Listener& listener) {
  Tokens tokens;
  tokens.listed_ = listener.tokens;
  if (!listener.token.empty()) tokens.listed_.push_back({.token = listener.token, .role = Role::admin});
  // cpp-httplib percent-decodes header values.
  for (auto& listed : tokens.listed_) listed.token = percent_decode(listed.token);
  tokens.jwt_ = listener.jwt;
  if (!listener.jwt || !listener.jwt->secret.empty()) return tokens;

  const std::string& path = listener.jwt->public_key_file;
  const std::unique_ptr<BIO, int (*)(BIO*)> file(BIO_new_file(path.c_str(), "r"), BIO_free);
  if (file)
    tokens.public_key_.reset(PEM_read_bio_PUBKEY(file.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  if (tokens.public_key_ && !tokens.algorithm().empty()) return tokens;
  return fail(Fault::config, "cannot read an RSA or Ed25519 public key (`BEGIN PUBLIC KEY`) from {}", path);
}

Result<Identity> Tokens::identify(std::string_view token) const {
  for (const auto& listed : listed_) {
    if (equal_in_constant_time(token, listed.token)) return Identity{listed.name, {listed.role}};
  }
  if (jwt_ && std::ranges::count(token, '.') == 2) return verify_jwt(token);
  return fail(Fault::rejected, "Invalid token");
}

// Our key decides, never the token's header: that is how `alg: none` and its relatives get in.
std::string_view Tokens::algorithm() const {
  if (!public_key_) return "HS256";
  if (EVP_PKEY_is_a(public_key_.get(), "RSA") == 1) return "RS256";
  return EVP_PKEY_is_a(public_key_.get(), "ED25519") == 1 ? "EdDSA" : "";
}

bool Tokens::is_signed(std::string_view text, std::string_view signature) const {
  if (!public_key_) {
    std::array<char, 32> digest{};
    return HMAC(EVP_sha256(), jwt_->secret.data(), static_cast<int>(jwt_->secret.size()), bytes_of(text),
                text.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr) != nullptr &&
           equal_in_constant_time(signature, {digest.data(), digest.size()});
  }
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const EVP_MD* digest = algorithm() == "RS256" ? EVP_sha256() : nullptr;
  return context && EVP_DigestVerifyInit(context.get(), nullptr, digest, nullptr, public_key_.get()) == 1 &&
         EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(text),
                          text.size()) == 1;
}

Result<Identity> Tokens::verify_jwt(std::string_view token) const {
  const std::string_view signed_part = token.substr(0, token.rfind('.'));
  if (!is_signed(signed_part, from_base64url(token.substr(signed_part.size() + 1)))) {
    return fail(Fault::rejected, "Invalid token: it is not signed with this server's {} key", algorithm());
  }
  const std::string text = from_base64url(signed_part.substr(signed_part.find('.') + 1));
  const auto document = json::Document::parse(text, {.depth = 2});
  if (!document) return fail(Fault::rejected, "Invalid token: its claims are not JSON");
  const json::Value& root = document->root();

  VALUE_OR_RETURN(not_before, time_claim(root, "nbf"));
  VALUE_OR_RETURN(expires_at, time_claim(root, "exp"));
  Identity identity{.expires_at = expires_at};
  if (identity.has_expired()) return fail(Fault::rejected, "Invalid token: it has expired");
  if (seconds_now() + leeway_seconds < not_before)
    return fail(Fault::rejected, "Invalid token: it is not valid yet");
  if (!jwt_->issuer.empty() && !claims(root, "iss", jwt_->issuer)) {
    return fail(Fault::rejected, "Invalid token: it is from another issuer");
  }
  if (!jwt_->audience.empty() && !claims(root, "aud", jwt_->audience)) {
    return fail(Fault::rejected, "Invalid token: it is for another audience");
  }
  if (const json::Value* subject = root.find("sub")) identity.name = printable(subject->string, 1000);
  for (size_t role = 0; role < config::role_names.size(); ++role) {
    if (claims(root, "role", config::role_names[role]) || claims(root, "roles", config::role_names[role])) {
      identity.roles.push_back(static_cast<Role>(role));
    }
  }
  return identity;
}

}  // namespace ackbridge::http
