# Names that most readers know, by type. "/" joins the names of one thing; after ":" come the
# words for a place's people. They are entities only where a corpus names them.
region: >-
  Afghanistan:Afghan, Africa:African, Albania:Albanian, Algeria:Algerian, Angola:Angolan, Antarctica,
  Argentina:Argentine/Argentinian, Armenia:Armenian, Asia:Asian, Australia:Australian, Austria:Austrian,
  Azerbaijan:Azerbaijani, Bahrain:Bahraini, Bangladesh:Bangladeshi, Belarus:Belarusian, Belgium:Belgian,
  Bolivia:Bolivian, Bosnia:Bosnian, Botswana, Brazil:Brazilian, Bulgaria:Bulgarian, Burundi, Cambodia:Cambodian,
  Cameroon:Cameroonian, Canada:Canadian, Chile:Chilean, China:Chinese, Colombia:Colombian, Congo:Congolese,
  Costa Rica:Costa Rican, Croatia:Croatian, Cuba:Cuban, Cyprus:Cypriot, Czech Republic/Czechia:Czech,
  Denmark:Danish, Ecuador:Ecuadorian, Egypt:Egyptian, El Salvador, England:English, Estonia:Estonian,
  Ethiopia:Ethiopian, Europe:European, Fiji:Fijian, Finland:Finnish, France:French, Georgia, Germany:German,
  Ghana:Ghanaian, Greece:Greek, Guatemala:Guatemalan, Haiti:Haitian, Honduras, Hong Kong, Hungary:Hungarian,
  Iceland:Icelandic, India:Indian, Indonesia:Indonesian, Iran:Iranian, Iraq:Iraqi, Ireland:Irish,
  Israel:Israeli, Italy:Italian, Ivory Coast:Ivorian, Jamaica:Jamaican, Japan:Japanese, Jordan:Jordanian,
  Kazakhstan:Kazakh, Kenya:Kenyan, Kuwait:Kuwaiti, Laos, Latvia:Latvian, Lebanon:Lebanese, Liberia:Liberian,
  Libya:Libyan, Lithuania:Lithuanian, Luxembourg, Madagascar, Malaysia:Malaysian, Mali:Malian, Malta:Maltese,
  Mexico:Mexican, Moldova:Moldovan, Monaco, Mongolia:Mongolian, Morocco:Moroccan, Mozambique,
  Myanmar/Burma:Burmese, Namibia:Namibian, Nepal:Nepalese, Netherlands/Holland:Dutch, New Zealand, Nicaragua:Nicaraguan,
  Nigeria:Nigerian, North Korea:North Korean, Northern Ireland, Norway:Norwegian, Oman:Omani, Pakistan:Pakistani,
  Palestine:Palestinian, Panama:Panamanian, Paraguay:Paraguayan, Peru:Peruvian, Philippines:Filipino/Philippine,
  Poland:Polish, Portugal:Portuguese, Qatar:Qatari, Romania:Romanian, Russia/Russian Federation:Russian,
  Rwanda:Rwandan, Saudi Arabia:Saudi, Scotland:Scottish, Senegal:Senegalese, Serbia:Serbian, Singapore:Singaporean,
  Slovakia:Slovak, Slovenia:Slovenian, Somalia:Somali, South Africa:South African, South Korea:South Korean,
  Soviet Union/USSR:Soviet, Spain:Spanish, Sri Lanka:Sri Lankan, Sudan:Sudanese, Sweden:Swedish, Switzerland:Swiss,
  Syria:Syrian, Taiwan:Taiwanese, Tanzania:Tanzanian, Thailand:Thai, Tunisia:Tunisian, Turkey:Turkish,
  Uganda:Ugandan, Ukraine:Ukrainian, United Arab Emirates/UAE, United Kingdom/UK/Britain/Great Britain:British,
  United States/US/USA/America/United States of America:American, Uruguay:Uruguayan, Uzbekistan:Uzbek,
  Venezuela:Venezuelan, Vietnam:Vietnamese, Wales:Welsh, Yemen:Yemeni, Yugoslavia:Yugoslav, Zambia:Zambian,
  Zimbabwe:Zimbabwean, North America:North American, South America:South American, Latin America/LATAM:Latin American,
  Middle East, Asia Pacific/APAC, EMEA, Caribbean, Mediterranean,
  Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Hawaii, Idaho, Illinois,
  Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota, Mississippi,
  Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, North Carolina, North Dakota, Ohio,
  Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont,
  Virginia, West Virginia, Wisconsin, Wyoming, Ontario, Quebec
city: >-
  Amsterdam, Athens, Atlanta, Austin, Baghdad, Baltimore, Bangkok, Barcelona, Beijing, Bengaluru/Bangalore, Berlin,
  Boston, Brussels, Budapest, Buenos Aires, Cairo, Cape Town, Chicago, Copenhagen, Dallas, Delhi/New Delhi, Denver,
  Detroit, Dubai, Dublin, Edinburgh, Frankfurt, Geneva, Hamburg, Helsinki, Houston, Istanbul, Jakarta, Jerusalem,
  Johannesburg, Kyiv/Kiev, Lagos, Las Vegas, Lisbon, London, Los Angeles, Madrid, Manchester, Manila, Melbourne,
  Mexico City, Miami, Milan, Montreal, Moscow, Mumbai/Bombay, Munich, Nairobi, New York/New York City/NYC, Oslo,
  Paris, Philadelphia, Prague, Rome, San Diego, San Francisco, Sao Paulo, Seattle, Seoul, Shanghai, Stockholm,
  Sydney, Tel Aviv, Tokyo, Toronto, Vancouver, Vienna, Warsaw, Washington/Washington DC, Zurich
organisation: >-
  Adobe, Amazon, AMD, Anthropic, Apache, Apple, Atlassian, BBC, Cisco, Cloudflare, CNN, European Union/EU, Facebook, FBI,
  Forbes, Gartner, Google, IBM, IEEE, IETF, Intel, McKinsey, Microsoft, Mozilla, NASA, NATO, Netflix, NIST, Nvidia,
  OpenAI, Oracle, PayPal, Red Hat, Reuters, UNESCO,
  Samsung, SAP, Sony, Stripe, Tesla, Uber, United Nations/UN, VMware, W3C
technology: >-
  Android, Angular, Ansible, Amazon Web Services/AWS, Azure/Microsoft Azure, BigQuery, C#, C++, Cassandra, CentOS,
  Chrome, Clang, Confluence, CUDA, Datadog, Debian, Django, Docker, DynamoDB, EC2, Elasticsearch, Emacs, Envoy, Erlang,
  Excel, Fedora, Figma, Firefox, Flask, Fortran, FreeBSD, GCC, Git, GitHub, GitLab, Gmail, Golang,
  Google Cloud/GCP/Google Cloud Platform, Google Drive, Grafana, Hadoop, Haskell, Helm, HubSpot, Instagram, iOS, Istio,
  Jaeger, Java, JavaScript, Jenkins, Jira, Jupyter, Kafka/Apache Kafka, Kibana, Kotlin, Kubernetes/K8s, LinkedIn, Linux,
  Lisp, LLVM, Looker, macOS, Mercurial, MongoDB, MySQL, Nginx, Node.js, Notion, NumPy, Okta, OpenSSL, OpenTelemetry,
  PagerDuty, Perl, PHP, PostgreSQL/Postgres, Prometheus, Python, PyTorch, RabbitMQ, React, Redis, Ruby, Rust, S3, Safari,
  Scala, Sentry, SharePoint, Slack, Snowflake, Solaris, Spark/Apache Spark, Splunk, SQLite, Swift, TensorFlow,
  Terraform, TikTok, Twitter, TypeScript, Ubuntu, Unix, Vim, Wikipedia, Windows, WordPress, YouTube, Zendesk, Zoom
standard: >-
  AES, ASCII, CCPA, CSS, FedRAMP, FIPS, FTP, GDPR, GraphQL, gRPC, HIPAA, HTML, IPv4, IPv6, ISO, JSON, JWT, LDAP, Markdown,
  mTLS, OAuth, OIDC, OpenAPI, PCI, POSIX, REST, RSA, SAML, SCIM, SHA, SMTP, SOC, SQL, SSH, SSL, TCP, TLS, TOML, UCS, UDP,
  Unicode, UTF, WCAG, WebRTC, WebSocket, XML, YAML
