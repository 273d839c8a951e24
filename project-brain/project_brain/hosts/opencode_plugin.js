// Written by Project Brain, and removed by `project-brain uninstall`.
// It registers the MCP server, and hands OpenCode's events to `project-brain hook`.
import { execFile } from "node:child_process"
import { homedir } from "node:os"

const SETTINGS = {}
const GUARDED = /^(edit|write|apply_patch|bash)$/
const WATCHED = /^(read|edit|write|apply_patch|bash|(project-)?brain_\w+)$/

const expand = (word) => (word.startsWith("~/") ? homedir() + word.slice(1) : word)
const [program, ...leading] = SETTINGS.launcher.map(expand)

// A hook that cannot run says nothing, and never stops the conversation.
const runHook = (event, payload) =>
  new Promise((resolve) => {
    const words = [...leading, "hook", event, "--host", "opencode"]
    const child = execFile(program, words, { timeout: 30000, windowsHide: true }, (_, stdout) =>
      resolve(stdout),
    )
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))

export const ProjectBrain = async ({ client, directory }) => {
  const sessions = new Map()
  const saving = new Set()

  const sessionOf = (id) => {
    if (!sessions.has(id)) sessions.set(id, { resumed: true, answer: "" })
    return sessions.get(id)
  }

  const ask = async (event, id, details) => {
    const { parent } = sessionOf(id)
    const who = parent ? { session: parent, subagent: id } : { session: id }
    const { context, message, denial } = await runHook(event, { cwd: directory, ...who, ...details })
    // Headless, there is nowhere to show it.
    if (message) client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {})
    if (denial) throw new Error(denial) // Stops the call, and the model gets the text.
    return context ?? ""
  }

  // The system text is built again for every request, so the brief is asked for once and kept.
  const briefOf = (id) => {
    const session = sessionOf(id)
    const event = session.parent ? "SubagentStart" : "SessionStart"
    return (session.brief ??= ask(event, id, { resumed: session.resumed }))
  }

  // OpenCode does not wait for `event`, so `dispose` waits for these.
  const save = (event, id) => {
    const saved = ask(event, id, { text: sessionOf(id).answer }).then(() => saving.delete(saved))
    saving.add(saved)
    sessionOf(id).answer = ""
    return saved
  }

  return {
    config: async (config) => {
      const servers = (config.mcp ??= {})
      const isOurs = (server) => /project.brain.*"mcp"/.test(JSON.stringify(server))
      // An entry with no command is the user's way to switch ours off.
      if (Object.values(servers).some(isOurs) || servers.brain?.enabled === false) return
      const environment = Object.entries(SETTINGS.environment).map(([k, v]) => [k, expand(v)])
      servers[servers.brain ? "project-brain" : "brain"] = {
        type: "local",
        command: [program, ...leading, "mcp"],
        environment: Object.fromEntries(environment),
      }
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!sessionID || system[0]?.startsWith("You are a title generator")) return
      const brief = await briefOf(sessionID)
      // Added to the last part, since some models accept only one system message.
      if (brief) system.push([system.pop(), brief].filter(Boolean).join("\n\n"))
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length) return
      await briefOf(sessionID) // First, so that its notes are not pushed again.
      const prompt = typed.map((part) => part.text).join("\n")
      const text = await ask("Prompt", sessionID, { text: prompt, id: message.id })
      if (!text) return
      const id = `${parts.at(-1).id}b` // Parts are ordered by id.
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (GUARDED.test(tool)) await ask("BeforeTool", sessionID, { tool, id: callID, args })
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!WATCHED.test(tool) || !result) return
      const output = result.output ?? result.content?.map((block) => block.text ?? "").join("\n")
      const outcome = { output, exit: result.metadata?.exit, isError: result.isError }
      const text = await ask("AfterTool", sessionID, { tool, id: callID, args, ...outcome })
      if (text && result.content) result.content.push({ type: "text", text })
      else if (text) result.output += `\n\n${text}`
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      sessionOf(sessionID).answer = text
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") {
        const { id, parentID } = properties.info
        const parent = parentID && (sessions.get(parentID)?.parent ?? parentID)
        Object.assign(sessionOf(id), { resumed: false, parent })
      } else if (type === "session.idle") {
        save("Idle", properties.sessionID)
      } else if (type === "session.compacted") {
        // The last text was the summary. The notes pushed so far are gone, so the brain starts over.
        const id = properties.sessionID
        const event = sessionOf(id).parent ? "SubagentStart" : "SessionStart"
        sessionOf(id).brief = save("Compacted", id).then(() => ask(event, id, {}))
      }
    },

    dispose: async () => {
      await Promise.all(saving)
      const ours = [...sessions].filter(([, session]) => session.brief && !session.parent)
      await Promise.all(ours.map(([id]) => ask("SessionEnd", id, {})))
    },
  }
}
