package io.iamend.lambda;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.CertPathValidator;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * Loads what a first TLS connection needs: the trusted certificates, the handshake and its
 * algorithms. It writes a handshake's first message to a buffer and drops it, so the snapshot holds
 * no connection, session or key.
 */
final class TlsPriming {
  private TlsPriming() {}

  /** Returns the length of the message. */
  static int run() {
    try {
      HttpsURLConnection.getDefaultSSLSocketFactory();
      SSLEngine engine = SSLContext.getDefault().createSSLEngine();
      engine.setUseClientMode(true);
      ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
      int length = engine.wrap(ByteBuffer.allocate(0), hello).bytesProduced();
      // These serve the server's reply, which never comes here.
      CertPathValidator.getInstance("PKIX");
      Signature.getInstance("SHA256withRSA");
      Signature.getInstance("RSASSA-PSS");
      KeyAgreement.getInstance("XDH");
      Cipher.getInstance("AES/GCM/NoPadding");
      return length;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("TLS cannot be set up", e);
    }
  }
}
