/* usage: trust.exe CERTIFICATE.der    Makes Windows trust an issuer. */
#ifdef _WIN32
#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv)
{
    static BYTE bytes[8192];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    DWORD size = file ? (DWORD)fread(bytes, 1, sizeof bytes, file) : 0;
    return !CertAddEncodedCertificateToSystemStoreA("ROOT", bytes, size);
}
#endif
