"""A dictionary server on loopback, as IK's users run one."""

import ssl
import subprocess
import threading
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ListServer(ThreadingHTTPServer):
    """With a folder for its keys it speaks TLS, under a certificate that nobody has signed."""

    def __init__(self, keys=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"{'https' if keys else 'http'}://127.0.0.1:{self.server_port}"
        self.reset()
        if keys:
            make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=lists"
            names = ["-addext", "subjectAltName=IP:127.0.0.1"]
            subprocess.run([*make.split(), *names], cwd=keys, check=True, capture_output=True)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(keys / "cert", keys / "key")
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def reset(self):
        self.requests, self.replies = [], {}
        self.serve("/words", "山间小筑\n")
        self.serve("/dull", "请问\n")
        self.serve("/same", "电脑, 计算机\n")

    def serve(self, path, body, status=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        usual = {"ETag": str(zlib.crc32(body)), "Content_Length": len(body)}
        self.replies[path] = status, usual | {"Content_Type": "text/html"} | headers, body

    def count(self, method, path):
        return sum(request[:2] == (method, path) for request in self.requests)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        status, headers, body = self.server.replies.get(path, (503, {}, b""))
        self.server.requests.append((self.command, path, self.headers))
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass
