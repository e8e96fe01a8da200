# Browsers. A tool that is not listed, such as one that sets cookies or reroutes requests, is judged by its name.
servers:
  # @playwright/mcp
  - names: ["*playwright*", browser]
    any_name: true
    local: true
    page:
      lines: ['^- Page URL: (?<url>.*)', '^- (?:\d+:|\[\d+\]) \(current\) (?<url>.*)']
      # Nothing that a page wrote comes before the server's own line.
      certain: '^(?:### Ran Playwright code\n```\w*\n(?:(?!```).*\n)*```\n+)?(?:### (?:Open tabs|Result)\n- \d+: |(?:### Page(?: state)?\n)?- Page URL: )'
    arguments:
      { url: url, filename: output, paths: upload, text: text, fields: text, values: text, promptText: text, data: text,
        value: text, key: value, element: value, ref: value, target: value, selector: value, button: value,
        modifiers: value, startElement: value, startRef: value, startTarget: value, endElement: value, endRef: value,
        endTarget: value, action: value, isolatedContext: value, level: value, type: value, scale: value, regex: value,
        textGone: value, filter: value, part: value, role: value, accessibleName: value, items: value, style: value,
        colorScheme: value, reducedMotion: value, forcedColors: value, contrast: value, media: value, name: value,
        domain: value, path: value, size: value, time: value, index: value }
    tools:
      - { does: page-open, names: browser_navigate }
      - does: page-move
        names: [browser_navigate_back, browser_navigate_forward, browser_close, browser_tabs, browser_tab_new,
                browser_tab_select, browser_tab_close]
      - { does: page-open, names: browser_tabs, with: url, when: { action: new } }
      - { does: page-open, names: browser_tab_new, with: url }
      - { does: page-look, names: browser_tabs, when: { action: list }, shows_page: true }
      - does: page-look
        names: [browser_snapshot, browser_hover, browser_reload, browser_tab_list]
        shows_page: true
      - does: page-look
        names: [browser_take_screenshot, browser_console_messages, browser_network_requests, browser_network_request,
                browser_find, browser_wait_for, browser_resize, browser_emulate_media, browser_pdf_save,
                browser_generate_locator, "browser_verify_*", browser_highlight, browser_hide_highlight,
                browser_mouse_move_xy, browser_mouse_wheel, browser_start_tracing, browser_stop_tracing,
                browser_start_video, browser_stop_video]
      - does: page-input
        names: [browser_click, browser_type, browser_fill_form, browser_select_option, browser_press_key, browser_drag,
                browser_drop, browser_file_upload, browser_handle_dialog, browser_mouse_click_xy, browser_mouse_drag_xy,
                browser_mouse_down, browser_mouse_up, "browser_*storage_set", "browser_*storage_delete",
                "browser_*storage_clear"]
        shows_page: true
      - does: page-look
        names: browser_press_key
        when: &scrolling { key: [PageDown, PageUp, ArrowDown, ArrowUp, Home, End, Escape, Tab] }
      - { does: page-look, names: browser_handle_dialog, when: { accept: false } }
      - { does: page-script, names: browser_evaluate, arguments: { function: script } }
      - does: page-script
        names: [browser_run_code, browser_run_code_unsafe]
        arguments: { code: script, filename: script-file }
      - { does: page-storage, names: ["browser_*storage_get", "browser_*storage_list"] }
      - { does: read-credentials, names: [browser_cookie_get, browser_cookie_list, browser_storage_state] }

  # chrome-devtools-mcp. Many other servers have a `click`, so its short names need its arguments.
  - names: ["*devtools*", chrome]
    any_name: true
    local: true
    page:
      lines:
        - '^(?<tab>\d+): (?<url>(?:.* \()?(?:https?|file|about|data|blob|chrome[\w-]{0,20}):.*)'
        - '^\d+: (?<url>.*) (?<current>\[selected\])'
        - '^Page navigated to (?<url>\S+)'
        - '^uid=\S+ RootWebArea .*url="(?<url>[^"]*)"'
      certain: '^(?:(?:Successfully |Page navigated |# \w+ response).*\n+)*## Pages\n'
    arguments:
      { url: url, pageId: tab, filePath: output, requestFilePath: output, responseFilePath: output, outputDirPath: output,
        function: script, initScript: script, sourcePath: script-file, value: text, text: text, elements: text,
        promptText: text, uid: value, from_uid: value, to_uid: value, key: value, submitKey: value, type: value,
        types: value, action: value, args: value, format: value, resourceTypes: value, isolatedContext: value,
        handleBeforeUnload: value, dialogAction: value, networkConditions: value, colorScheme: value, viewport: value,
        mode: value, device: value, insightSetId: value, insightName: value, reqid: value, msgid: value }
    tools:
      - { does: page-open, names: [navigate_page, new_page], with: url }
      - { does: page-move, names: navigate_page, when: { type: [back, forward] } }
      - { does: page-look, names: navigate_page, when: { type: reload }, shows_page: true }
      - { does: page-move, names: [select_page, close_page, navigate_page_history], with: [pageId, pageIdx, navigate] }
      - { does: page-look, names: list_pages, shows_page: true }
      - does: page-look
        names: [take_snapshot, take_screenshot, wait_for, resize_page, list_console_messages, get_console_message,
                list_network_requests, get_network_request, get_css_styles, "performance_*_trace",
                performance_analyze_insight, lighthouse_audit, take_heapsnapshot, emulate]
      - { does: page-look, names: hover, with: uid }
      - { does: page-input, names: [click, fill, drag, fill_form], with: [uid, from_uid, elements] }
      - { does: page-input, names: upload_file, with: uid, arguments: { filePath: upload, filePaths: upload } }
      - { does: page-input, names: [press_key, type_text, click_at, handle_dialog] }
      - { does: page-look, names: press_key, when: *scrolling }
      - { does: page-script, names: evaluate_script, with: [function, sourcePath] }

  # @modelcontextprotocol/server-puppeteer, whose replies never name the page.
  - names: "*puppeteer*"
    any_name: true
    local: true
    arguments: { url: url, script: script, selector: value, value: text, name: value }
    tools:
      - { does: page-open, names: puppeteer_navigate }
      - { does: page-look, names: [puppeteer_screenshot, puppeteer_hover] }
      - { does: page-input, names: [puppeteer_click, puppeteer_fill, puppeteer_select] }
      - { does: page-script, names: puppeteer_evaluate }

  - names: [claude_in_chrome]
    local: true
    page:
      lines: ['^ *• tabId (?<tab>\d+): (?<url>".*" \(https?:.*)']
    arguments:
      { url: url, tabId: tab, text: text, value: text, action: value, ref: value, ref_id: value, query: value,
        filter: value, pattern: value, urlPattern: value, scroll_direction: value, modifiers: value }
    tools:
      - { does: page-open, names: navigate }
      - { does: page-move, names: navigate, when: { url: [back, forward] }, arguments: { url: value } }
      - does: page-look
        names: [find, read_page, get_page_text, read_console_messages, read_network_requests, resize_window,
                "tabs_context*", "tabs_create*"]
      - { does: page-input, names: [computer, form_input] }
      - { does: page-look, names: computer, when: { action: [screenshot, wait, scroll, scroll_to, zoom, hover] } }
      - { does: page-script, names: javascript_tool, arguments: { text: script } }

  - any_name: true
    tools:
      - { does: remote-read, names: ["tabs_context*", cursor_position] }
