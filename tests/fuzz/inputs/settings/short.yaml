http: off
data: $CREDENTIALS_DIRECTORY/x
tokens: [{name: a, secret: 0123456789abcdef, can: admin}]
