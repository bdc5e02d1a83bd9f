# Paste this at https://api.slack.com/apps: Create New App, From a manifest. See docs/channels.md.
display_information:
  name: iamend
  description: Explains AWS denials of kops and Cluster API clusters, and asks before it patches IAM.
features:
  bot_user:
    display_name: iamend
    always_online: false
oauth_config:
  scopes:
    bot:
      - chat:write
      # Optional. With these, the app finds its own message when Slack's answer to a post is lost.
      - channels:history
      - groups:history
settings:
  interactivity:
    is_enabled: true
    # After deploying, replace this with the stack's SlackRequestUrl output.
    request_url: https://example.invalid/replace-with-SlackRequestUrl
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
