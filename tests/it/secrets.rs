//! A secret is planted in every place where one can enter, and looked for in everything that comes out.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::aws::{Account, Aws, change_set, edit, error, merged, row};

/// `SECRET` is never shown, and `PRIVATE` only with `--show-values`. It is one line, so that a diff would show it all.
fn template(version: u8, queue: &str) -> String {
    let (secret, private) = (
        |place| format!("SECRET{place}{version}"),
        |place| format!("PRIVATE{place}{version}"),
    );
    let resource = |kind: &str, properties| json!({ "Type": format!("AWS::{kind}"), "Properties": properties });
    json!({
        "Parameters": {
            "Hidden": { "Type": "String", "NoEcho": true, "Default": secret("default") },
            "Given": { "Type": "String", "NoEcho": "true" },
            "DbPassword": { "Type": "String", "Default": secret("named") },
            "StripeKey": { "Type": "String", "Default": secret("stripe") },
            "Plain": { "Type": "String", "Default": secret("flowing") },
            "Setting": { "Type": "String", "Default": private("parameter") },
        },
        "Mappings": { "Keys": { "prod": { "ApiToken": secret("mapped") } } },
        "Conditions": { "IsIt": { "Fn::Equals": [{ "Ref": "Given" }, ""] } },
        "Resources": {
            queue: resource("SQS::Queue", json!({ "QueueName": { "Fn::Sub": "jobs-${Hidden}" } })),
            "Table": resource("DynamoDB::Table", json!({ "TableName": { "Fn::Select": [0, { "Fn::Split": [",", { "Ref": "Given" }] }] } })),
            "Db": resource("RDS::DBInstance", json!({ "MasterUserPassword": secret("literal"), "DBName": { "Ref": "DbPassword" }, "TdeCredentialPassword": { "Ref": "Plain" } })),
            "Directory": resource("DirectoryService::SimpleAD", json!({ "Password": secret("replacing"), "Name": { "Fn::FindInMap": ["Keys", "prod", "ApiToken"] } })),
            "Stored": resource("SecretsManager::Secret", json!({ "SecretString": secret("string"), "Description": format!("postgres://app:{}@db/shop", secret("url")) })),
            "Host": resource("EC2::Instance", json!({ "UserData": { "Fn::Base64": { "Fn::Sub": format!("{} ${{{queue}}}", private("script")) } } })),
            "Api": resource("Lambda::Function", json!({ "Environment": { "Variables": { "A": private("variable"), "B": { "Ref": "Setting" }, "API_KEY": secret("variable"), "JWT_KEY": secret("key"), "C": { "Ref": "StripeKey" } } } })),
            "Task": resource("ECS::TaskDefinition", json!({ "ContainerDefinitions": [{ "Command": ["--requirepass", secret("flag"), format!("run --password {} now", secret("line"))], "Environment": [{ "Name": "DB_PASSWORD", "Value": secret("pair") }] }] })),
            "Child": resource("CloudFormation::Stack", json!({ "TemplateURL": "child.yaml", "Parameters": { "Name": { "Ref": "Hidden" } } })),
        },
        "Outputs": { "Out": { "Value": { "Ref": "Hidden" }, "Export": { "Name": { "Ref": "Hidden" } } } },
    })
    .to_string()
}

fn files() -> [(&'static str, String); 4] {
    let child = "Parameters: {Name: {Type: String}}\nResources: {Logs: {Type: AWS::S3::Bucket, Properties: {BucketName: !Ref Name}}}";
    [
        ("old.json", template(1, "Jobs")),
        ("new.json", template(2, "Jobs")),
        ("renamed.json", template(1, "Work")),
        ("child.yaml", child.into()),
    ]
}

fn rows() -> Vec<serde_json::Value> {
    let context = |version| {
        json!({ "Properties": { "MasterUserPassword": format!("SECRETcontext{version}"), "DBName": format!("SECRETresolved{version}") } }).to_string()
    };
    let mut database = merged(
        edit("Db", "RDS::DBInstance", "DBName", "True"),
        json!({ "BeforeContext": context(1), "AfterContext": context(2) }),
    );
    database["Details"][0] = merged(
        database["Details"][0].clone(),
        json!({ "ChangeSource": "ParameterReference", "CausingEntity": "Given" }),
    );
    let mut host = edit("Host", "EC2::Instance", "UserData", "Conditional");
    host["Details"][0]["Target"] = merged(
        host["Details"][0]["Target"].clone(),
        json!({ "Path": "/Properties/UserData", "BeforeValue": "PRIVATE1", "AfterValue": "PRIVATE2" }),
    );
    vec![database, host, row("Remove", "Table", "DynamoDB::Table")]
}

#[track_caller]
fn assert_clean(sandbox: &Sandbox, command: &str) -> String {
    let ran = sandbox.run(command);
    let all = ran.stdout
        + &ran.stderr
        + &std::fs::read_to_string(sandbox.path("saved.json")).unwrap_or_default();
    let shows_private = command.contains("--show-values");
    let leak = all
        .to_uppercase()
        .find("SECRET1")
        .or(all.find("SECRET"))
        .or(all.find("PRIVATE").filter(|_| !shows_private));
    assert!(
        leak.is_none(),
        "{command}: {}",
        &all[leak.unwrap().saturating_sub(200)..(leak.unwrap() + 40).min(all.len())]
    );
    all
}

#[test]
fn no_secret_reaches_a_report_an_error_a_saved_file_or_a_diff() {
    let parameters = json!({ "Parameters": [{ "ParameterKey": "Given", "ParameterValue": "****" }, { "ParameterKey": "DbPassword", "ParameterValue": "SECRETreply" }] });
    let set = merged(
        change_set("app", "update", &template(2, "Jobs"), rows()),
        parameters.clone(),
    );
    let mut account = Account::default();
    account
        .stack("app", &template(1, "Jobs"), parameters)
        .change_sets
        .push(set.clone());
    let aws = Aws::with_faults(account, |call| {
        (call["Action"] == "CreateChangeSet")
            .then(|| error("ValidationError", "Value SECRETflag is too short"))
    });
    let sandbox = aws
        .sandbox(
            &files()
                .each_ref()
                .map(|(name, text)| (*name, text.as_str())),
        )
        .set("GITHUB_ACTIONS", "true");
    sandbox.write("set.json", set.to_string());
    sandbox.write("values.json", r#"{"Given": "SECRETfile"}"#);
    for command in [
        "diff old.json new.json --old-params values.json --param Other=SECRETflag",
        "diff old.json renamed.json --param Given=SECRETflag",
        "review set.json",
        "review set.json --old old.json --new new.json",
        "review --stack app --save saved.json",
        "review saved.json",
        "diff --stack app new.json --param Given=SECRETflag --save saved.json",
        "audit old.json --params values.json",
    ] {
        for format in ["table", "markdown", "json", "sarif", "html"] {
            assert!(assert_clean(&sandbox, &format!("{command} --format {format}")).contains("Db"));
            assert_clean(
                &sandbox,
                &format!("{command} --format {format} --show-values"),
            );
        }
    }
    assert!(
        assert_clean(&sandbox, "diff old.json new.json --show-values").contains("PRIVATEscript2")
    );
    assert_eq!(
        sandbox.report("review --stack app --save saved.json"),
        sandbox.report("review saved.json")
    );
    assert!(
        assert_clean(
            &sandbox,
            "plan --stack app new.json --param Given=SECRETflag"
        )
        .contains("too short")
    );
    assert!(assert_clean(&sandbox, "fix old.json renamed.json").contains("${Jobs}"));
    assert!(assert_clean(&sandbox, "fix old.json").contains("DeletionPolicy"));
    assert_clean(&sandbox, "diff old.json new.json --param SECRETflag");
    for broken in [
        "Password: 'SECRET' x\n",
        "{\"Password\": SECRET}",
        "{\"Changes\": \"SECRET\"}",
        "- SECRET\n",
        "Resources:\n  A: SECRET\n",
    ] {
        sandbox.write("broken", broken);
        sandbox.write(
            "broken.toml",
            "version = 1\n[[stack]]\nname = 'a'\nparameters = 'SECRET'\n",
        );
        for command in [
            "review broken",
            "audit broken",
            "audit old.json --params broken",
            "audit old.json --config broken.toml",
            "comment broken",
        ] {
            assert_clean(&sandbox, command);
        }
    }
}

#[test]
fn a_secret_is_known_by_its_type_its_text_or_where_it_flows() {
    let resources = [
        "{Type: AWS::ApiGateway::ApiKey, Properties: {Value: SECRET@N}}",
        "{Type: AWS::SNS::Subscription, Properties: {Endpoint: 'https://ghp_SECRET@N@a.com/b'}}",
        "{Type: AWS::SNS::Subscription, Properties: {Endpoint: 'https://hooks.slack.com/SECRET@N'}}",
        "{Type: AWS::SNS::Topic, Properties: {DisplayName: xoxb-0123456789-SECRET@N}}",
        "{Type: Custom::Hook, Properties: {BillingKey: SECRET@N}}",
        "{Type: AWS::SNS::Subscription, Properties: {Endpoint: 'https://a:SECRET@N/x9@example.com'}}",
        "{Type: AWS::SNS::Subscription, Properties: {Endpoint: !Sub 'https://${Open}:SECRET@N@a.com'}}",
    ];
    for resource in resources {
        let template =
            format!("Parameters: {{Open: {{Type: String}}}}\nResources: {{R: {resource}}}");
        let sandbox = Sandbox::pair(&template.replace("@N", "1"), &template.replace("@N", "2"));
        let ran = sandbox.run("diff old.yaml new.yaml --show-values --format json");
        assert_eq!(ran.report().changes().len(), 1);
        assert!(!ran.stdout.contains("SECRET"), "{resource}");
    }
}

#[test]
fn a_parameter_that_feeds_a_secret_is_not_shown_as_the_cause_of_a_list_that_grows() {
    let template = |default: &str, more: &str| {
        format!(
            "Parameters: {{Admin: {{Type: String, Default: {default}}}}}\n\
             Resources: {{Seed: {{Type: Custom::Users, Properties: \
             {{Users: [{{Password: !Ref Admin}}{more}]}}}}}}"
        )
    };
    let sandbox = Sandbox::pair(
        &template("SECRET-one", ""),
        &template("SECRET-two", ", {Name: b}"),
    );
    let shown = assert_clean(&sandbox, "diff old.yaml new.yaml --all");
    assert!(shown.contains("parameter Admin"));
}

const PHRASE: &str = "
Parameters: {Phrase: {Type: String, Default: SECRET-default, NoEcho: true}}
Resources: {Setting: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref Phrase}}}";

#[test]
fn the_reason_for_which_a_set_failed_is_given_without_the_secret_that_it_quotes() {
    let failure = json!({ "Status": "FAILED", "StatusReason": "SECRET-default breaks rule C7" });
    let set = merged(change_set("app", "update", PHRASE, Vec::new()), failure);
    let mut account = Account {
        change_sets: vec![set.clone()],
        ..Account::default()
    };
    account.stack("app", "Resources: {}", json!({}));
    let aws = Aws::start(account);
    let sandbox = aws.sandbox(&[("set.json", &set.to_string()), ("new.yaml", PHRASE)]);
    for arguments in [
        "--stack app --change-set update",
        "set.json --old new.yaml --new new.yaml",
    ] {
        sandbox
            .run(&format!("review {arguments}"))
            .fails_with(&["failed: **** breaks rule C7"]);
    }
}

#[test]
fn a_deployed_value_is_masked_in_the_update_that_makes_it_a_secret() {
    let values = json!([{ "ParameterKey": "Phrase", "ParameterValue": "SECRET-deployed" }]);
    let mut account = Account::default();
    account.stack(
        "app",
        &PHRASE.replace("true", "false"),
        json!({ "Parameters": values }),
    );
    let aws = Aws::start(account);
    let sandbox = aws.sandbox(&[("new.yaml", PHRASE)]);
    assert_clean(
        &sandbox,
        "diff --stack app new.yaml --param Phrase=SECRET-new --save saved.json",
    );
    assert!(!sandbox.read("saved.json").contains("SECRET"));
    assert_eq!(
        sandbox.report("review saved.json").changes(),
        ["Setting update"]
    );
}

#[test]
fn a_diff_blanks_a_password_wherever_it_is_written_again() {
    let template = "
Resources:
  {}: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: SECRET-word}}
Outputs:
  Login: {Value: !Sub 'mysql -h ${{}.Endpoint.Address} -pSECRET-word'}";
    let sandbox = Sandbox::pair(
        &template.replace("{}", "Db"),
        &template.replace("{}", "Main"),
    );
    assert!(assert_clean(&sandbox, "fix old.yaml new.yaml").contains("${Db.Endpoint.Address}"));
}
