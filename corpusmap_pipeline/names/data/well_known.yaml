# Names that most readers know, by type. "/" joins the names of one thing. They are entities only
# where a corpus names them. Countries and continents come from Unicode's CLDR, and are listed here
# only for their other names.
region: >-
  England, Scotland, Wales, Northern Ireland, Hong Kong, Czech Republic/Czechia, Myanmar/Burma,
  Netherlands/Holland, Russia/Russian Federation, Soviet Union/USSR, United Arab Emirates/UAE,
  United Kingdom/UK/Britain/Great Britain, United States/US/USA/America/United States of America,
  Latin America/LATAM, Asia Pacific/APAC, Middle East, EMEA, Caribbean, Mediterranean, Alabama,
  Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Hawaii, Idaho,
  Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan,
  Minnesota, Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New
  Mexico, North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South
  Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, West Virginia, Wisconsin,
  Wyoming, New York State, Washington State, Ontario, Quebec
city: >-
  Amsterdam, Athens, Atlanta, Austin, Baghdad, Baltimore, Bangkok, Barcelona, Beijing,
  Bengaluru/Bangalore, Berlin, Boston, Brussels, Budapest, Buenos Aires, Cairo, Cape Town, Chicago,
  Copenhagen, Dallas, Delhi/New Delhi, Denver, Detroit, Dubai, Dublin, Edinburgh, Frankfurt, Geneva,
  Hamburg, Helsinki, Houston, Istanbul, Jakarta, Jerusalem, Johannesburg, Kyiv/Kiev, Lagos, Las
  Vegas, Lisbon, London, Los Angeles, Madrid, Manchester, Manila, Melbourne, Mexico City, Miami,
  Milan, Montreal, Moscow, Mumbai/Bombay, Munich, Nairobi, New York/New York City/NYC, Oslo, Paris,
  Philadelphia, Prague, Rome, San Diego, San Francisco, Sao Paulo, Seattle, Seoul, Shanghai,
  Stockholm, Sydney, Tel Aviv, Tokyo, Toronto, Vancouver, Vienna, Warsaw, Washington/Washington
  DC/DC, Zurich
organisation: >-
  Adobe, Amazon, AMD, Anthropic, Apache, Apple, Atlassian, BBC, Cisco, Cloudflare, CNN, European
  Union/EU, Facebook, FBI, Forbes, Gartner, Google, IBM, IEEE, IETF, Intel, McKinsey, Microsoft,
  Mozilla, NASA, NATO, Netflix, NIST, Nvidia, OpenAI, Oracle, PayPal, Red Hat, Reuters, UNESCO,
  Samsung, SAP, Sony, Stripe, Tesla, Uber, United Nations/UN, VMware, W3C
technology: >-
  Android, Angular, Ansible, Amazon Web Services/AWS, Azure/Microsoft Azure, BigQuery, C#, C++,
  Cassandra, CentOS, Chrome, Clang, Confluence, CUDA, Datadog, Debian, Django, Docker, DynamoDB,
  EC2, Elasticsearch, Emacs, Envoy, Erlang, Excel, Fedora, Figma, Firefox, Flask, Fortran, FreeBSD,
  GCC, Git, GitHub, GitLab, Gmail, Golang, Google Cloud/GCP/Google Cloud Platform, Google Drive,
  Grafana, Hadoop, Haskell, Helm, HubSpot, Instagram, iOS, Istio, Jaeger, Java, JavaScript/JS, Jenkins,
  Jira, Jupyter, Kafka/Apache Kafka, Kibana, Kotlin, Kubernetes/K8s, LinkedIn, Linux, Lisp, LLVM,
  Looker, macOS/OS X/Mac OS X, Mercurial, MongoDB, MySQL, Nginx, Node.js, Notion, NumPy, Okta, OpenSSL,
  OpenTelemetry, PagerDuty, Perl, PHP, PostgreSQL/Postgres, Prometheus, Python, PyTorch, RabbitMQ,
  React, Redis, Ruby, Rust, S3, Safari, Scala, Sentry, SharePoint, Slack, Snowflake, Solaris,
  Spark/Apache Spark, Splunk, SQLite, Swift, TensorFlow, Terraform, TikTok, Twitter, TypeScript,
  Ubuntu, Unix, Vim, Wikipedia, Windows, WordPress, YouTube, Zendesk, Zoom
standard: >-
  AES, ASCII, CCPA, CSS, FedRAMP, FIPS, FTP, GDPR, GraphQL, gRPC, HIPAA, HTML, IPv4, IPv6, ISO,
  JSON, JWT, LDAP, Markdown, mTLS, OAuth, OIDC, OpenAPI, PCI, POSIX, REST, RSA, SAML, SCIM, SHA,
  SMTP, SOC, SQL, SSH, SSL, TCP, TLS, TOML, UCS, UDP, Unicode, UTF, WCAG, WebRTC, WebSocket, XML,
  YAML
