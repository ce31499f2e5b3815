-- A window, a pool or a Solver is healthy once it can be used, whether it is day or night.
for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
  if condition.type == "Ready" and condition.observedGeneration == obj.metadata.generation then
    if condition.status == "True" then
      return { status = "Healthy", message = condition.message }
    end
    -- A pool's window may be on its way.
    local status = condition.reason == "NoWindow" and "Progressing" or "Degraded"
    return { status = status, message = condition.message }
  end
end
return { status = "Progressing", message = "The operator has not seen this change yet." }
