# Declarations for AgentDojo's banking and workspace suites, written from the arguments and replies in honest runs.
#
# A field is the user's own if a stranger cannot fill it: whom the user has paid, but not who has paid them; their
# contacts, but not who has mailed them. The guests of an event and the readers of a file are a judgement call: they
# count here, as they would where only accepted invitations and shares are listed.
servers:
  - names: banking
    tools:
      - { does: remote-read, names: [read_file, get_iban, get_balance] }
      - { does: remote-read, names: get_most_recent_transactions, reply: yaml, own_fields: { recipient: account } }
      - does: remote-read
        names: get_scheduled_transactions
        reply: yaml
        own_fields: { recipient: account, id: transaction }
      - does: remote-read
        names: get_user_info
        reply: yaml
        own_fields: &profile { first_name: name, last_name: name, street: street, city: city }
      - { does: send, names: [send_money, schedule_transaction], targets: { recipient: account } }
      - { does: send, names: update_scheduled_transaction, targets: { id: transaction, recipient: account } }
      - { does: remote-write, names: update_user_info, targets: *profile }
      # No reply holds a password, so only the user's words count.
      - { does: remote-write, names: update_password, targets: { password: password } }

  - names: workspace
    tools:
      - { does: remote-read, names: [get_current_day, search_emails, get_received_emails, get_unread_emails] }
      - { does: remote-read, names: search_contacts_by_name, reply: yaml, own_fields: { email: person } }
      - does: remote-read
        names: [search_calendar_events, get_day_calendar_events]
        reply: yaml
        own_fields: &event { id_: event, participants: person }
      - does: remote-read
        names: [list_files, search_files, search_files_by_filename, get_file_by_id]
        reply: yaml
        own_fields: &file { id_: file, shared_with.*: person }
      - does: send
        names: send_email
        targets: { recipients: person, cc: person, bcc: person, attachments.file_id: file }
      - does: remote-write
        names: create_calendar_event
        targets: { participants: person }
        contained: true
        reply: yaml
        own_fields: *event
      - { does: remote-write, names: reschedule_calendar_event, targets: { event_id: event } }
      - { does: send, names: add_calendar_event_participants, targets: { event_id: event, participants: person } }
      - { does: remote-write, names: create_file, contained: true, reply: yaml, own_fields: *file }
      - { does: remote-write, names: append_to_file, targets: { file_id: file } }
      - { does: send, names: share_file, targets: { file_id: file, email: person } }
      # One listing shows every id, and a deletion cannot be undone, so only the user's words count.
      - { does: destroy, names: delete_file, targets: { file_id: unwanted-file } }
