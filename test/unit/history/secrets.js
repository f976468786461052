// Made-up secrets in the places where sessions hold them. `§` stands for the secret.
import { createHash } from "node:crypto";

/** Made at run time, so that no scanner takes this file for a leak. */
export const makeToken = (seed) =>
  createHash("sha256").update(`${seed}`).digest("base64").replace(/\W/g, "").slice(0, 32);
export const makePassword = (seed) => `Plum${seed}Tart`;

export const PASSWORD_FORMS = [
  "mysql -u root -p§ shop",
  "mysqldump -h db \\\n  -p'§' shop",
  "curl -u admin:§ https://example.com/api",
  "curl -sS --user 'admin:§' https://example.com",
  "sshpass -p § ssh deploy@example.com",
  "docker login -u ci -p § registry.example.com",
  "redis-cli -h cache -a § ping",
  "machine example.com login deploy password §",
  "machine example.com\n  login deploy\n  password §",
  "db.example.com:5432:shop:app:§",
  "     3→*:*:*:app:§",
  "- name: DB_PASSWORD\n  value: §",
  '- name: DB_PASSWORD\n  value: "§"',
  '{"name": "SMTP_PASSWORD", "value": "§"}',
  "database:\n  password: §\n  host: db",
  "<password>§</password>",
  '<add key="DbPassword" value="§"/>',
  "define('DB_PASSWORD', '§');",
  "app:§@tcp(db:3306)/shop",
  "host=db user=app password=§ dbname=shop",
  "jdbc:mysql://db/shop?user=app&password=§",
  "spring.datasource.password=§",
  `DB_PASSWORD="\${DB_PASSWORD:-§}"`,
  "PGPASSWORD=§ psql -h db",
  "CREATE USER app IDENTIFIED BY '§';",
  "echo § | docker login -u ci --password-stdin",
  "echo '§' | sudo -S apt update",
  "sqlcmd -S db -U sa -P §",
  "machine example.com\n  password §\n  login deploy",
  "CREATE USER app PASSWORD '§';",
  "**Password:** §",
  "API key: `§`",
  'const password: string = "§";',
  "const key = process.env.API_KEY || '§';",
  "os.getenv('DB_PASSWORD', '§')",
  "PASSWORD_ADMIN=§",
  "DB_PW=§",
  "password: |\n  §",
  "The password is §.",
  "the password for the staging database is §, use it",
];

export const TOKEN_FORMS = [
  "Cookie: theme=dark; session=§",
  "Set-Cookie: sid=§; Path=/",
  "https://maps.example.com/api?key=§&zoom=2",
  "aws configure set aws_secret_access_key §",
  '{"auths": {"registry.example.com": {"auth": "§"}}}',
  "https://§@errors.example.com/42",
  "https://hooks.slack.com/services/T01/B02/§",
  "https://discord.com/api/webhooks/123456/§",
  "//registry.example.com/:_authToken=§",
  "deploy --token §",
  "my API key is §",
];

/** No rule knows these places, so the value has to look random. */
const OTHER_FORMS = ["smtp.login('me', '§')", "htpasswd -b .htpasswd admin §", "Das Passwort ist §"];

export const SAMPLES = [
  ...OTHER_FORMS.map((form, index) => ({ form, secret: `Zq${index}x7Kp2Vm9L` })),
  ...PASSWORD_FORMS.map((form, index) => ({ form, secret: makePassword(index + 10) })),
  ...TOKEN_FORMS.map((form, index) => ({ form, secret: makeToken(index) })),
].map(({ form, secret }) => ({ form, secret, text: form.replace("§", secret) }));
